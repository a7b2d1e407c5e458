import pg from 'pg';
import { cannotConnect, placeOf } from './connection/failures.js';
import { Pool } from './connection/pool.js';

/** Somewhere to run a statement: the pool, or one open transaction. */
export interface Sql {
  /**
   * `bigint` arrives as a number. With values, the text must be one of a fixed few, since it may be prepared.
   * Without, it may hold several statements, and the rows are those of the last.
   */
  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]>;
  /** The same with each row as an array, which is quicker for many rows. */
  arrays<Row extends unknown[]>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export interface Transaction extends Sql {
  /** Runs `COPY ... FROM STDIN` with the given data. */
  copyIn(text: string, data: Chunks): Promise<void>;
  /** Runs `COPY ... TO STDOUT`. A caller that stops reading early loses the transaction. */
  copyOut(text: string): AsyncIterable<Buffer>;
}

export interface TransactionOptions {
  /** Reads one state of the database throughout, where the default is READ COMMITTED. */
  consistent?: boolean;
  /** How long the database waits for our next word before it takes us for frozen: 10 s unless given. */
  patienceMs?: number;
}

/** A pool. A database that is away, overloaded or full gives an UNAVAILABLE refusal. */
export interface Database extends Sql {
  /** What a worker thread needs to open its own pool. */
  readonly url: string;
  transaction<T>(work: (transaction: Transaction) => Promise<T>, options?: TransactionOptions): Promise<T>;
  close(): Promise<void>;
}

export interface ConnectOptions {
  /** The most connections to hold. */
  poolSize?: number;
  /** How long a statement waits for a connection, and a silent database is given to answer. */
  timeoutMs?: number;
}

/** Opens a pool on PostgreSQL or PgBouncer, and makes sure that it answers. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<Database> {
  const place = placeOf(url);
  const pool = new Pool(url, options.poolSize ?? 10, options.timeoutMs ?? 8000);
  try {
    await pool.query('SELECT');
    return pool;
  } catch (error) {
    await pool.close();
    throw cannotConnect(place, error);
  }
}

/** Whether a unique constraint was broken. Citus passes on only a worker's message, and in COPY not even its code. */
export function violates(error: unknown, constraint: string): boolean {
  if (!(error instanceof pg.DatabaseError) || (error.code !== '23505' && error.code !== 'XX000'))
    return false;
  return (error.constraint ?? error.message).includes(constraint);
}
