import type { Database, Transaction } from '../store/database.js';

/** Data that is stored only to make answers faster. No answer may depend on how far it has been built. */
export interface Derivation {
  readonly name: string;
  /**
   * Does a bounded amount of work, a second or so, on the log after `from` and up to `head`, and returns the
   * position now dealt with, which is saved in the same transaction. The builder holds this derivation's
   * lease, but writers carry on. It calls again until `head` is reached, so each call must get somewhere.
   */
  advance(transaction: Transaction, org: number, from: number, head: number): Promise<number>;
  /** Describes each difference from a replay of the log. Servers may be writing and building meanwhile. */
  verify(database: Database, org: number): AsyncIterable<string>;
  clear(transaction: Transaction, org: number): Promise<void>;
}
