import type { Mark } from '../engine/log/event.js';
import type { MaybeAsync } from '../engine/maybe-async.js';
import { positionRecordedBy, readEvents, sealThrough } from '../store/events.js';
import type { Shelf } from './cache.js';
import type { Mirror } from './mirror.js';

/** Relates positions to the times at which they were recorded, which can never change. */
export class RecordedTimes {
  private readonly positions: Shelf<number>;
  private readonly times: Shelf<number>;

  constructor(private readonly mirror: Mirror) {
    this.positions = mirror.shelf();
    this.times = mirror.shelf();
  }

  /**
   * Whether a mark is of this history. After a restore, the event at a lost mark's position is either gone or
   * was recorded after the mark's clock, which no true mark's event was.
   */
  holds({ position, clockMs }: Pick<Mark, 'position' | 'clockMs'>): MaybeAsync<boolean> {
    const { database, org } = this.mirror;
    if (position > this.mirror.position) return false;
    if (position === 0 || clockMs >= this.mirror.recordedMs) return true;
    const recordedMs = this.times.get(String(position));
    if (recordedMs !== undefined) return recordedMs <= clockMs;
    return readEvents(database, org, { after: position - 1, through: position, limit: 1 }).then(([event]) => {
      if (event) this.times.set(String(position), event.recordedMs, 8);
      return event !== undefined && event.recordedMs <= clockMs;
    });
  }

  /** The position that the log had reached by a past instant. */
  positionAt(instantMs: number): MaybeAsync<number> {
    return this.positions.get(String(instantMs)) ?? this.find(instantMs);
  }

  private async find(instantMs: number): Promise<number> {
    const { database, org, recordedMs } = this.mirror;
    // Until some event is recorded after the instant, a writer could still record one at or before it.
    if (instantMs >= recordedMs) await sealThrough(database, org, instantMs);
    const position = await positionRecordedBy(database, org, instantMs);
    this.positions.set(String(instantMs), position, 8);
    return position;
  }
}
