import { forEachKeyNamed } from '../engine/log/event-input.js';
import type { LoggedEvent } from '../engine/log/event.js';
import type { Subject } from '../engine/log/subjects.js';
import { compareText } from '../engine/text-order.js';
import { countKeys, readKeys, readPlacedKeys, type KeyFilter } from '../store/keys.js';
import type { Shelf } from './cache.js';
import type { Mirror } from './mirror.js';

/** A subject's keys in order, each with the position of the first event that named it. */
interface List {
  readonly keys: string[];
  readonly positions: number[];
  bytes: number;
  addedSinceRead: number;
}

const KEYS_PER_LOAD = 10_000;
/** Adding a key shifts those after it, so a list is kept only while it is this short and is being read. */
const MOST_KEYS = 200_000;
const MOST_ADDED_UNREAD = 256;
const LARGEST_SHARE = 1 / 8;

/**
 * Lists keys at any mark. The database answers at first. A subject that is listed a second time is loaded in
 * the background and then follows the log, so that no request waits for a whole list.
 */
export class KeyLists {
  private readonly lists: Shelf<List>;
  private readonly listedBefore = new Set<Subject>();
  /** Being loaded, or found too large to keep. */
  private readonly notToLoad = new Set<Subject>();

  constructor(private readonly mirror: Mirror) {
    this.lists = mirror.shelf();
    mirror.follow((events) => this.note(events));
  }

  async page(filter: KeyFilter): Promise<string[]> {
    const { subject, position, after = '', startsWith = '', limit } = filter;
    const list = this.read(subject);
    if (!list) {
      if (after === '') this.loadIfListedBefore(subject);
      return readKeys(this.mirror.database, this.mirror.org, filter);
    }
    const { keys, positions } = list;
    const page: string[] = [];
    let index = countBefore(keys, compareText(after, startsWith) > 0 ? after : startsWith);
    if (keys[index] === after) index++;
    for (; index < keys.length && page.length < limit && keys[index].startsWith(startsWith); index++) {
      if (positions[index] <= position) page.push(keys[index]);
    }
    return page;
  }

  async count(subject: Subject, position: number): Promise<number> {
    const list = this.read(subject);
    if (!list) return countKeys(this.mirror.database, this.mirror.org, subject, position);
    return list.positions.reduce((count, first) => count + Number(first <= position), 0);
  }

  private read(subject: Subject): List | undefined {
    const list = this.lists.get(subject);
    if (list) list.addedSinceRead = 0;
    return list;
  }

  private loadIfListedBefore(subject: Subject): void {
    if (!this.listedBefore.has(subject)) return void this.listedBefore.add(subject);
    if (this.notToLoad.has(subject)) return;
    this.notToLoad.add(subject);
    // If the database has failed, the request beside this load says so, and a later one tries again.
    this.load(subject).then(
      (fits) => fits && this.notToLoad.delete(subject),
      () => this.notToLoad.delete(subject),
    );
  }

  private async load(subject: Subject): Promise<boolean> {
    const { database, org, position } = this.mirror;
    const list: List = { keys: [], positions: [], bytes: 0, addedSinceRead: 0 };
    for (let more = true; more;) {
      const filter = { subject, position, after: list.keys.at(-1), limit: KEYS_PER_LOAD };
      const placed = await readPlacedKeys(database, org, filter);
      for (const [key, first] of placed) insert(list, list.keys.length, key, first);
      if (!this.fits(list)) return false;
      more = placed.length === KEYS_PER_LOAD;
    }
    const overtaking = this.mirror.since(position);
    if (overtaking) {
      this.lists.set(subject, list, list.bytes);
      this.note(overtaking);
    }
    return true;
  }

  private note(events: readonly LoggedEvent[]): void {
    if (this.lists.size === 0) return;
    for (const event of events) {
      forEachKeyNamed(event, (subject, key) => {
        const list = this.lists.peek(subject);
        if (!list) return;
        const index = countBefore(list.keys, key);
        if (list.keys[index] === key) return;
        insert(list, index, key, event.position);
        if (++list.addedSinceRead <= MOST_ADDED_UNREAD && this.fits(list))
          this.lists.set(subject, list, list.bytes);
        else this.lists.delete(subject);
      });
    }
  }

  private fits({ keys, bytes }: List): boolean {
    return keys.length <= MOST_KEYS && bytes <= this.mirror.cache.maxBytes * LARGEST_SHARE;
  }
}

function insert(list: List, index: number, key: string, position: number): void {
  list.keys.splice(index, 0, key);
  list.positions.splice(index, 0, position);
  list.bytes += 50 + key.length;
}

function countBefore(keys: readonly string[], key: string): number {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareText(keys[middle], key) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
