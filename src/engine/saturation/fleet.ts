import { MINUTE_MS, type Interval } from '../time/instant.js';
import type { Cover } from './cover.js';
import type { Timesheet } from './timesheet.js';
import { daysAround, saturationOf, workloadOf, type Terms } from './workload.js';

export interface FleetBucket extends Interval {
  readonly shoppersWorking: number;
  readonly workedMinutes: number;
  readonly availableMinutes: number;
  readonly shiftMinutes: number;
  readonly saturation: number | null;
}

/**
 * Sums shoppers' time into buckets, one shopper at a time. The cost is the intervals plus the buckets,
 * never their product: an interval is written down only in the buckets where it starts and ends.
 */
export class Fleet {
  /** What a timesheet must cover. */
  readonly days: Interval;
  private readonly worked: Tally;
  private readonly available: Tally;
  private readonly shifts: Tally;

  constructor(
    private readonly edges: readonly number[],
    private readonly terms: Terms,
  ) {
    this.days = daysAround({ start: edges[0], end: edges.at(-1)! }, terms.zone);
    const shared = Float64Array.from(edges);
    [this.worked, this.available, this.shifts] = [new Tally(shared), new Tally(shared), new Tally(shared)];
  }

  add(timesheet: Timesheet): void {
    const { worked, available, shifts } = workloadOf(timesheet, this.days, this.terms);
    this.worked.add(worked);
    this.available.add(available);
    this.shifts.add(shifts);
  }

  buckets(): FleetBucket[] {
    const [available, shifts] = [this.available.totals(), this.shifts.totals()];
    return this.worked.totals().map(({ ms, covers }, bucket) => ({
      start: this.edges[bucket],
      end: this.edges[bucket + 1],
      shoppersWorking: covers,
      workedMinutes: ms / MINUTE_MS,
      availableMinutes: available[bucket].ms / MINUTE_MS,
      shiftMinutes: shifts[bucket].ms / MINUTE_MS,
      saturation: saturationOf(ms, available[bucket].ms),
    }));
  }
}

/** For each bucket, the time that some covers spend in it and how many of them do. */
class Tally {
  /** How many more intervals run through the end of a bucket than ran into its start. */
  private readonly runningSteps: Int32Array;
  /** Corrects "every interval still running at the bucket's end filled it" to the truth. */
  private readonly correctionsMs: Float64Array;
  private readonly coverSteps: Int32Array;
  private readonly bucketsPerMs: number;

  constructor(private readonly edges: Float64Array) {
    this.runningSteps = new Int32Array(edges.length);
    this.correctionsMs = new Float64Array(edges.length);
    this.coverSteps = new Int32Array(edges.length);
    this.bucketsPerMs = (edges.length - 1) / (edges[edges.length - 1] - edges[0]);
  }

  add(cover: Cover): void {
    const { edges, runningSteps, correctionsMs, coverSteps } = this;
    let uncounted = 0;
    for (let index = 0; index < cover.length; index += 2) {
      const start = Math.max(cover[index], edges[0]);
      const end = Math.min(cover[index + 1], edges[edges.length - 1]);
      if (end <= start) continue;
      const first = this.bucketAt(start);
      const last = this.bucketAt(end - 1);
      runningSteps[first]++;
      runningSteps[last]--;
      correctionsMs[first] -= start - edges[first];
      correctionsMs[last] += end - edges[last];
      coverSteps[Math.max(first, uncounted)]++;
      coverSteps[(uncounted = last + 1)]--;
    }
  }

  totals(): { ms: number; covers: number }[] {
    const { edges } = this;
    let [running, covers] = [0, 0];
    return Array.from({ length: edges.length - 1 }, (_, bucket) => {
      running += this.runningSteps[bucket];
      covers += this.coverSteps[bucket];
      return { ms: running * (edges[bucket + 1] - edges[bucket]) + this.correctionsMs[bucket], covers };
    });
  }

  /** Buckets are nearly equal in length, so a guess by proportion is at most a step or two away. */
  private bucketAt(ms: number): number {
    const { edges } = this;
    let bucket = ((ms - edges[0]) * this.bucketsPerMs) | 0;
    while (edges[bucket] > ms) bucket--;
    while (edges[bucket + 1] <= ms) bucket++;
    return bucket;
  }
}
