import pg from 'pg';

/** Somewhere to run a statement: the pool, or one open transaction. */
export interface Sql {
  /** `bigint` arrives as a number. The text must be one of a fixed few, since it may be prepared. */
  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]>;
  /** The same with each row as an array, which is quicker for many rows. */
  arrays<Row extends unknown[]>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

export interface Transaction extends Sql {
  /** Runs `COPY ... FROM STDIN` with the given data. */
  copyIn(
    text: string,
    data: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  ): Promise<void>;
}

/** A pool. A database that is away, overloaded or full gives an UNAVAILABLE refusal. */
export interface Database extends Sql {
  /** What a worker thread needs to open its own pool. */
  readonly url: string;
  /** READ COMMITTED unless `consistent`, which reads one state of the database throughout. */
  transaction<T>(
    work: (transaction: Transaction) => Promise<T>,
    options?: { consistent?: boolean },
  ): Promise<T>;
  close(): Promise<void>;
}

export const violates = (error: unknown, constraint: string): boolean =>
  error instanceof pg.DatabaseError && error.code === '23505' && !!error.constraint?.startsWith(constraint);
