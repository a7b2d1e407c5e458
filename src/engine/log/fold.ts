import type { Fact } from './event.js';
import type { Kind } from './kinds.js';
import type { Subject } from './subjects.js';

/**
 * How the events of one key become its state. Batching, caching, marks, voids and snapshots are the same
 * for every fold, so a domain supplies only this.
 *
 * States are immutable, because requests at different marks share them. The law that everything rests on:
 * applying a key's events in any number of consecutive runs gives the same state as applying them at once.
 */
export interface Fold<State, K extends Kind = Kind> {
  /** Names the fold's snapshots. A change to their encoding needs a migration that deletes them. */
  readonly name: string;
  readonly subject: Subject;
  readonly kinds: readonly K[];
  readonly empty: State;
  /** Adds facts, which come in log order and so in any order of time. A void replays the key without its target. */
  apply(state: State, facts: readonly Fact<K>[]): State;
  /** Roughly what the state holds in memory. */
  sizeBytes(state: State): number;
  /** Given by a fold whose keys have enough events to be worth a stored snapshot. */
  readonly codec?: Codec<State>;
  /** Given by a fold whose history is cut into windows of time, so that a read needs only one of them. */
  readonly windows?: Windowing<State>;
}

/** States that are equal must encode to equal bytes, however they were built: `verify` compares the bytes. */
export interface Codec<State> {
  readonly encode: (state: State) => Uint8Array;
  readonly decode: (bytes: Uint8Array) => State;
}

/** A windowed state is where the key stood when the window opened, and every fact within the window. */
export interface Windowing<State> {
  /** Adds voids whose targets lie in this window, with no replay. */
  withdraw(state: State, voids: readonly Fact<'void'>[]): State;
  /** Forgets the window's facts that were recorded after a position, and reopens it if `previous` is given. */
  rewind(state: State, position: number, previous?: State): State;
  /** The same facts, opening where the previous window now closes. */
  reopen(state: State, previous: State): State;
  /** Cuts a window that has grown large into two or more; the first keeps the window's start. */
  split(state: State): { readonly startMs: number; readonly state: State }[] | undefined;
  /** The highest position among the facts behind the window's opening. */
  openedAt(state: State): number;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a list of folds has no one state or kind
export type AnyFold = Fold<any, any>;
