import type { LoggedEvent } from '../engine/log/event.js';
import type { Database } from '../store/database.js';
import type { Head } from '../store/organisations.js';
import { Shelf, type Cache } from './cache.js';

const RECENT_BYTES = 4 * 2 ** 20;

/**
 * What this process remembers of one organisation's log. Its followers see every event from the position at
 * which they joined, once and in order, so whatever they keep is exact up to `position`. When that cannot be
 * kept up (the log leapt ahead, or the database was restored), the whole mirror is closed and replaced.
 */
export class Mirror implements Head {
  position: number;
  recordedMs: number;
  private readonly recent: LoggedEvent[] = [];
  private recentBytes = 0;
  private closed = false;
  private readonly followers: ((events: readonly LoggedEvent[]) => void)[] = [];
  private readonly shelves: Shelf<unknown>[] = [];
  private readonly parts = new Map<object, unknown>();

  constructor(
    readonly database: Database,
    readonly cache: Cache,
    readonly org: number,
    head: Head,
  ) {
    this.position = head.position;
    this.recordedMs = head.recordedMs;
  }

  /** This mirror's one instance of a loader, or of a loader for some variant, made when first asked for. */
  part<Part>(Loader: new (mirror: Mirror) => Part): Part;
  part<Part, Variant extends object>(
    Loader: new (mirror: Mirror, variant: Variant) => Part,
    variant: Variant,
  ): Part;
  part<Part>(Loader: new (mirror: Mirror, variant?: object) => Part, variant?: object): Part {
    let part = this.parts.get(variant ?? Loader) as Part | undefined;
    if (part === undefined) this.parts.set(variant ?? Loader, (part = new Loader(this, variant)));
    return part;
  }

  shelf<Value>(): Shelf<Value> {
    const shelf = new Shelf<Value>(this.cache);
    if (this.closed) shelf.close();
    this.shelves.push(shelf);
    return shelf;
  }

  /** `follower` runs after `position` has moved and before any request can be pinned there. */
  follow(follower: (events: readonly LoggedEvent[]) => void): void {
    this.followers.push(follower);
  }

  /** The events after a position, if they are recent enough: what tops up a load that writes overtook. */
  since(position: number): readonly LoggedEvent[] | undefined {
    const count = this.position - position;
    return count > this.recent.length ? undefined : this.recent.slice(this.recent.length - count);
  }

  /** Adds the events that come next in the log. */
  extend(events: readonly LoggedEvent[]): void {
    if (events.length === 0) return;
    ({ position: this.position, recordedMs: this.recordedMs } = events[events.length - 1]);
    for (const event of events) {
      this.recent.push(event);
      this.recentBytes += eventBytes(event);
    }
    while (this.recentBytes > RECENT_BYTES) {
      for (const dropped of this.recent.splice(0, Math.ceil(this.recent.length / 2))) {
        this.recentBytes -= eventBytes(dropped);
      }
    }
    for (const follower of this.followers) follower(events);
  }

  close(): void {
    this.closed = true;
    for (const shelf of this.shelves) shelf.close();
  }
}

/** Roughly what an event holds in memory. Only free text, attributes and drawn fences can be large. */
export function eventBytes({ kind, body }: Pick<LoggedEvent, 'kind' | 'body'>): number {
  if (kind === 'message') return 500 + ((body as { text?: string }).text?.length ?? 0);
  return (
    400 + (kind === 'describe' || kind === 'location' || kind === 'void' ? JSON.stringify(body).length : 0)
  );
}
