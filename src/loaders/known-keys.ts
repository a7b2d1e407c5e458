import DataLoader from 'dataloader';
import type { Subject } from '../engine/log/subjects.js';
import type { MaybeAsync } from '../engine/maybe-async.js';
import { readFirstPositions } from '../store/keys.js';
import type { Shelf } from './cache.js';
import type { Mirror } from './mirror.js';

/** Whether an event had named a key by some position. */
export class KnownKeys {
  private readonly firstPositions: Shelf<number>;
  private readonly misses: DataLoader<{ subject: Subject; key: string }, number | null>;

  constructor(mirror: Mirror) {
    this.firstPositions = mirror.shelf();
    this.misses = new DataLoader((keys) => readFirstPositions(mirror.database, mirror.org, keys), {
      cache: false,
    });
  }

  has(subject: Subject, key: string, position: number): MaybeAsync<boolean> {
    const name = `${subject} ${key}`;
    const first = this.firstPositions.get(name);
    if (first !== undefined) return first <= position;
    return this.misses.load({ subject, key }).then((found) => {
      if (found !== null) this.firstPositions.set(name, found, 8);
      return found !== null && found <= position;
    });
  }
}
