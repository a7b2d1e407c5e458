import type { Logger } from 'pino';
import type { Ledgers } from '../loaders/ledger.js';
import type { Database } from '../store/database.js';
import type { Apollo } from './apollo.js';
import type { Gateway } from './gateway.js';
import type { Authenticate } from './keys/keyring.js';
import type { Metrics } from './metrics.js';
import type { ServerOptions } from './options.js';

/** The parts of one server, as its routes get them. */
export interface Services {
  readonly options: ServerOptions;
  readonly database: Database;
  readonly ledgers: Ledgers;
  readonly logger: Logger;
  readonly authenticate: Authenticate;
  readonly apollo: Apollo;
  readonly gateway: Gateway;
  readonly metrics: Metrics;
}
