import { createHash } from 'node:crypto';
import DataLoader from 'dataloader';
import type { Site } from '../../engine/geofence/directory.js';
import { Refusal } from '../../engine/refusal.js';
import { readFences, writeFences, type StoredFence } from '../../store/geofence/fences.js';
import type { Mirror } from '../mirror.js';

const MOST_UNWRITTEN = 1000;

export const digestOf = (site: Site): string =>
  createHash('sha256').update(JSON.stringify(site)).digest('base64');

/** Fences in the database. No answer waits for one to be written, since losing it only means learning again. */
export class StoredFences {
  private readonly reads: DataLoader<string, StoredFence | undefined>;
  private readonly unwritten = new Map<string, StoredFence>();
  private writing = false;

  constructor(private readonly mirror: Mirror) {
    this.reads = new DataLoader((locations) => readFences(mirror.database, mirror.org, locations), {
      cache: false,
      maxBatchSize: 500,
    });
  }

  read(location: string): Promise<StoredFence | undefined> {
    return this.reads.load(location);
  }

  write(fence: StoredFence): void {
    if (this.unwritten.size < MOST_UNWRITTEN) this.unwritten.set(fence.location, fence);
    if (!this.writing) void this.drain();
  }

  private async drain(): Promise<void> {
    for (this.writing = true; this.unwritten.size > 0;) {
      const fences = [...this.unwritten.values()];
      this.unwritten.clear();
      await writeFences(this.mirror.database, this.mirror.org, fences).catch((error: Error) => {
        if (!(error instanceof Refusal)) process.emitWarning(error);
      });
    }
    this.writing = false;
  }
}
