import type { DestinationStream, LevelWithSilent } from 'pino';
import type { Limits } from '../engine/limits.js';
import type { ExportOptions } from '../jobs/exports/options.js';
import type { Database } from '../store/database.js';

export interface ServerOptions {
  /** Migrated. The server does not close it. */
  readonly database: Database;
  /** 4000 unless given; 0 takes any free port. */
  readonly port?: number;
  /** Loopback unless given. */
  readonly host?: string;
  /** A secret of 24 characters or more, which is an admin key of the default organisation. */
  readonly adminKey?: string;
  readonly cacheBytes?: number;
  readonly limits?: Partial<Limits>;
  /** The origins whose pages may call the server, or `*`. None unless given. */
  readonly corsOrigins?: readonly string[];
  /** `info` unless given. Requests are logged only at `debug`. */
  readonly logLevel?: LevelWithSilent;
  /** Standard error unless given. */
  readonly logTo?: DestinationStream;
  /** False leaves snapshots and summaries to another server. */
  readonly builder?: boolean;
  readonly exports?: ExportOptions;
  /** The URL template of the console's map tiles. */
  readonly mapTiles?: string;
}
