import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  ATTRIBUTES,
  passesFilters,
  type AttributeFilter,
  type Attributes,
} from '../engine/log/attributes.js';
import type { Mark } from '../engine/log/event.js';
import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import type { Subject } from '../engine/log/subjects.js';
import type { Window } from '../engine/log/windows.js';
import type { MaybeAsync } from '../engine/maybe-async.js';
import type { Database } from '../store/database.js';
import type { Profile, Settings } from '../store/organisations.js';
import { KeyLists } from './key-list.js';
import { KeyStates } from './key-states.js';
import { KnownKeys } from './known-keys.js';
import type { Mirror } from './mirror.js';

const KEYS_PER_READ = 1000;

/** One organisation's log as it stood at a mark. Everything read through one view agrees. */
export class View implements Mark {
  readonly org: number;

  constructor(
    readonly mirror: Mirror,
    /** The organisation's present name and settings, whatever the mark. */
    readonly profile: Profile,
    /** Never past the mirror's. */
    readonly position: number,
    readonly clockMs: number,
    readonly scan = false,
  ) {
    this.org = mirror.org;
  }

  get database(): Database {
    return this.mirror.database;
  }

  get settings(): Settings {
    return this.profile.settings;
  }

  /** The same view for reading many keys once: what it loads evicts nothing from the cache. */
  scanning(): View {
    return new View(this.mirror, this.profile, this.position, this.clockMs, true);
  }

  /** A key's state. For a fold with windows, the one that holds `atMs`. */
  state<State, K extends Kind>(fold: Fold<State, K>, key: string, atMs = 0): MaybeAsync<State> {
    return this.mirror.part(KeyStates<State, K>, fold).at(this, key, atMs);
  }

  states<State, K extends Kind>(
    fold: Fold<State, K>,
    keys: readonly string[],
    atMs = 0,
  ): MaybeAsync<State[]> {
    return this.mirror.part(KeyStates<State, K>, fold).each(this, keys, atMs);
  }

  /** A key's windows from one instant to another, both included. */
  windows<State, K extends Kind>(
    fold: Fold<State, K>,
    key: string,
    fromMs: number,
    toMs: number,
  ): MaybeAsync<Window<State>[]> {
    return this.mirror.part(KeyStates<State, K>, fold).between(this, key, fromMs, toMs);
  }

  attributes(subject: Subject, key: string): MaybeAsync<Attributes> {
    return this.state(ATTRIBUTES[subject], key);
  }

  /** The keys whose attributes pass every filter. */
  async passing(
    subject: Subject,
    keys: readonly string[],
    where?: readonly AttributeFilter[],
  ): Promise<readonly string[]> {
    if (!where?.length) return keys;
    const attributes = await this.states(ATTRIBUTES[subject], keys);
    return keys.filter((_, index) => passesFilters(attributes[index], where));
  }

  /** Whether any event, even a voided one, has named the key. */
  knows(subject: Subject, key: string): MaybeAsync<boolean> {
    return this.mirror.part(KnownKeys).has(subject, key, this.position);
  }

  keys(subject: Subject, page: { after?: string; startsWith?: string; limit: number }): Promise<string[]> {
    return this.mirror.part(KeyLists).page({ subject, position: this.position, ...page });
  }

  countKeys(subject: Subject): Promise<number> {
    return this.mirror.part(KeyLists).count(subject, this.position);
  }

  /** Every key of a subject in order, a run at a time. Runs after the first have the usual size. */
  async *keyRuns(subject: Subject, after?: string, firstRun = KEYS_PER_READ): AsyncGenerator<string[]> {
    for (let limit = firstRun; ; limit = KEYS_PER_READ) {
      const keys = await this.keys(subject, { after, limit });
      if (keys.length > 0) yield keys;
      if (keys.length < limit) return;
      after = keys[keys.length - 1];
      // With everything in memory, a scan would otherwise keep other requests waiting until its end.
      await nextTurn();
    }
  }
}
