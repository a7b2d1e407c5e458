import { countUpTo } from '../../bisect.js';
import { SECOND_MS } from '../../time/instant.js';

/** Fewer durations than this are copied, since an object for so few would outweigh them. */
const SHORTEST_RUN = 64;

/** Some durations in milliseconds, which are sorted when a percentile or a bin first needs that. */
export class Run {
  readonly totalMs: number;
  #sorted = false;

  constructor(
    private readonly durationsMs: Float64Array,
    /** -1 for the durations of versions that have ended, which cancel those in another run. */
    readonly weight: number,
  ) {
    let totalMs = 0;
    for (let index = 0; index < durationsMs.length; index++) totalMs += durationsMs[index];
    this.totalMs = totalMs;
  }

  sorted(): Float64Array {
    if (!this.#sorted) this.durationsMs.sort();
    this.#sorted = true;
    return this.durationsMs;
  }
}

/** One block's durations. Those of group i lie from `edges[i]` up to `edges[i + 1]`. */
export class BlockDurations {
  readonly #runs = new Map<number, Run>();

  constructor(
    private readonly durationsMs: Float64Array,
    private readonly edges: Int32Array,
    private readonly weight: number,
  ) {}

  get bytes(): number {
    return this.edges.byteLength + this.durationsMs.length * (8 + 200 / SHORTEST_RUN);
  }

  /** A long run is shared and not copied, so it is sorted only once for as long as its tally is kept. */
  addTo(gathered: GatheredDurations, group: number): void {
    const { durationsMs, edges, weight } = this;
    if (edges[group + 1] - edges[group] < SHORTEST_RUN) {
      const loose = weight > 0 ? gathered.added : gathered.cancelled;
      return loose.append(durationsMs, edges[group], edges[group + 1]);
    }
    if (!this.#runs.has(group))
      this.#runs.set(group, new Run(durationsMs.subarray(edges[group], edges[group + 1]), weight));
    gathered.shared.push(this.#runs.get(group)!);
  }
}

/** One group's durations from every block. */
export class GatheredDurations {
  readonly shared: Run[] = [];
  readonly added = new LooseDurations();
  readonly cancelled = new LooseDurations();

  runs(): Run[] {
    return [...this.shared, ...this.added.runs(1), ...this.cancelled.runs(-1)];
  }
}

const NONE = new Float64Array();

/** A growing list that lies outside the JavaScript heap, which would keep its discarded copies for longer. */
class LooseDurations {
  #room = NONE;
  #length = 0;

  append(durationsMs: Float64Array, from: number, to: number): void {
    if (this.#length + to - from > this.#room.length) {
      const held = this.#room;
      this.#room = new Float64Array(Math.ceil(1.5 * (this.#length + to - from)));
      this.#room.set(held);
    }
    for (let index = from; index < to; index++) this.#room[this.#length++] = durationsMs[index];
  }

  runs(weight: number): Run[] {
    return this.#length === 0 ? [] : [new Run(this.#room.subarray(0, this.#length), weight)];
  }
}

export interface DurationBin {
  readonly fromSeconds: number;
  readonly toSeconds: number | null;
  readonly cases: number;
}

/** The durations of a group's resolved cases. Each figure is exact, and is worked out only when read. */
export class Durations {
  constructor(
    private readonly runs: readonly Run[],
    private readonly cases: number,
    private readonly binEdgesSeconds: readonly number[],
  ) {}

  get meanSeconds(): number | null {
    const totalMs = this.runs.reduce((sum, run) => sum + run.weight * run.totalMs, 0);
    return this.cases === 0 ? null : totalMs / this.cases / SECOND_MS;
  }

  get medianSeconds(): number | null {
    return this.#percentile(50);
  }

  get p90Seconds(): number | null {
    return this.#percentile(90);
  }

  get histogram(): DurationBin[] {
    const edges = this.binEdgesSeconds;
    const below = [0, ...edges.map((edge) => this.#countUpTo(edge * SECOND_MS - 1)), this.cases];
    return [0, ...edges].map((fromSeconds, bin) => ({
      fromSeconds,
      toSeconds: edges.at(bin) ?? null,
      cases: below[bin + 1] - below[bin],
    }));
  }

  /** By nearest rank. Bisecting the value spares merging the runs, and so sorting anything twice. */
  #percentile(percent: number): number | null {
    if (this.cases === 0) return null;
    const rank = Math.ceil((percent * this.cases) / 100);
    if (this.runs.length === 1) return this.runs[0].sorted()[rank - 1] / SECOND_MS;
    let low = 0;
    let high = this.runs.reduce((longest, run) => Math.max(longest, run.sorted().at(-1)!), 0);
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.#countUpTo(middle) < rank) low = middle + 1;
      else high = middle;
    }
    return low / SECOND_MS;
  }

  #countUpTo(ms: number): number {
    let count = 0;
    for (const run of this.runs) count += run.weight * countUpTo(run.sorted(), ms);
    return count;
  }
}
