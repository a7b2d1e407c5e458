import type { MaybeAsync } from '../engine/maybe-async.js';
import { positionRecordedBy, sealThrough } from '../store/events.js';
import type { Shelf } from './cache.js';
import type { Mirror } from './mirror.js';

/** Turns a past instant into the position that the log had reached by then, which can never change. */
export class RecordedTimes {
  private readonly positions: Shelf<number>;

  constructor(private readonly mirror: Mirror) {
    this.positions = mirror.shelf();
  }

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
