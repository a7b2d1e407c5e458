import { detached } from '../engine/detached.js';
import { forEachKeyNamed } from '../engine/log/event-input.js';
import type { LoggedEvent } from '../engine/log/event.js';
import type { Subject } from '../engine/log/subjects.js';
import type { Head } from './organisations.js';

const MOST_KEYS = 100_000;

export type KeyColumns = [subjects: Subject[], keys: string[], positions: number[]];

/** Keys that a writer knows to be in the table `keys`, which spares a bulk write a lookup for each. */
export class ListedKeys {
  /** The keys are listed for as long as the log holds this event. */
  asOf: Head = { position: 0, recordedMs: 0 };
  private bySubject: Partial<Record<Subject, Set<string>>> = {};
  private count = 0;

  /** The other keys that the events name, each with the first position that does. They count as listed now. */
  takeNew(events: readonly LoggedEvent[]): KeyColumns {
    if (this.count > MOST_KEYS) this.forget();
    const [subjects, keys, positions]: KeyColumns = [[], [], []];
    for (const event of events) {
      forEachKeyNamed(event, (subject, key) => {
        const listed = (this.bySubject[subject] ??= new Set());
        if (listed.has(key)) return;
        listed.add(detached(key));
        subjects.push(subject);
        keys.push(key);
        positions.push(event.position);
      });
    }
    this.count += keys.length;
    this.asOf = events[events.length - 1];
    return [subjects, keys, positions];
  }

  /** For when a commit may have failed, or the database has gone back. */
  forget(): void {
    this.bySubject = {};
    this.count = 0;
  }
}
