import pg from 'pg';
import type { Database, Transaction, TransactionOptions } from '../database.js';
import { Connection } from './connection.js';
import { lostConnection, OVERLOADED, unavailable } from './failures.js';
import { Watchdog } from './watchdog.js';

/** Past this many statements waiting for a connection, more are refused at once. */
export const MAX_WAITING = 2000;

const BIGINT = 20;
const BIGINT_ARRAY = 1016;
const types = new pg.TypeOverrides();
const parseTexts = types.getTypeParser(BIGINT_ARRAY) as unknown as (text: string) => (string | null)[];
types.setTypeParser(BIGINT, Number);
types.setTypeParser(BIGINT_ARRAY, (text: string) => parseTexts(text).map((item) => item && Number(item)));

/** pg's pool, with a bound on every wait. */
export class Pool implements Database {
  readonly #pool: pg.Pool;
  readonly #connections = new Map<pg.ClientBase, Connection>();
  readonly #watchdog: Watchdog;
  #closed: Promise<void> | undefined;

  constructor(
    readonly url: string,
    size: number,
    timeoutMs: number,
  ) {
    const config: pg.ClientConfig = {
      connectionString: url,
      fallback_application_name: 'tidemark',
      connectionTimeoutMillis: timeoutMs,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    };
    const onConnect = (client: pg.ClientBase) => {
      const connection = new Connection(client as pg.Client);
      this.#connections.set(client, connection);
      client.once('end', () => this.#connections.delete(client));
      const timer = setTimeout(() => connection.cut(new Error('it did not answer')), timeoutMs);
      return connection.greet().finally(() => clearTimeout(timer));
    };
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits onConnect, whatever its types say
    this.#pool = new pg.Pool({ ...config, max: size, idleTimeoutMillis: 300_000, onConnect });
    // An idle connection that breaks has already left the pool, and nobody was waiting on it.
    this.#pool.on('error', () => {});
    this.#watchdog = new Watchdog(config, this.#connections, timeoutMs);
  }

  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return this.#run(text, values, undefined);
  }

  arrays<Row extends unknown[]>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return this.#run(text, values, 'array');
  }

  async transaction<T>(
    work: (transaction: Transaction) => Promise<T>,
    options: TransactionOptions = {},
  ): Promise<T> {
    const connection = await new Promise<Connection>((resolve, reject) => this.#acquire(resolve, reject));
    try {
      return await connection.transaction(work, options);
    } finally {
      release(connection);
    }
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#pool.end().finally(() => this.#watchdog.stop()));
  }

  #run<Row>(text: string, values: readonly unknown[] | undefined, rowMode?: 'array'): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      this.#acquire((connection) => {
        const releasing =
          <T>(settle: (outcome: T) => void) =>
          (outcome: T) => {
            release(connection);
            settle(outcome);
          };
        connection.run(text, values, rowMode, releasing(resolve), releasing(reject));
      }, reject);
    });
  }

  #acquire(use: (connection: Connection) => void, reject: (error: unknown) => void): void {
    if (this.#pool.waitingCount >= MAX_WAITING) return reject(unavailable(OVERLOADED));
    this.#pool.connect((error, client) => {
      if (!error) return use(this.#connections.get(client!)!);
      const queued = error.message === 'timeout exceeded when trying to connect';
      reject(queued ? unavailable(OVERLOADED, error) : lostConnection(error));
    });
  }
}

function release({ client, failure }: Connection): void {
  (client as unknown as pg.PoolClient).release(failure);
}
