import { overLimit } from '../../refusal.js';
import { compareText } from '../../text-order.js';
import type { Axis } from './axes.js';
import { Durations, GatheredDurations, type Run } from './durations.js';
import { COUNTS, type Question, type Tally } from './tally.js';

export interface Group extends Record<(typeof COUNTS)[number], number> {
  readonly key: readonly (string | null)[];
  readonly open: number;
  readonly rate: number | null;
  readonly oneTimeRate: number | null;
  /** Meaningful only when the question asked for durations. */
  readonly duration: Durations;
}

class Sum {
  readonly counts = COUNTS.map(() => 0);
  durations?: GatheredDurations;
}

/** One level for each axis, with a sum at the bottom. */
type Branch = Map<string | null, Branch | Sum>;

/** Adds up tallies. Those of negative weight must come first, so that the number of groups only rises. */
export class Groups {
  readonly #root: Branch | Sum;
  #occupied = 0;

  constructor(
    private readonly question: Question,
    private readonly limit: number,
  ) {
    this.#root = question.axes.length === 0 ? new Sum() : new Map();
  }

  add({ weight, keys, counts, durations }: Tally): void {
    const width = COUNTS.length;
    for (let group = 0; group * width < counts.length; group++) {
      let node = this.#root;
      for (let axis = 0; axis < keys.length; axis++) {
        const branch = node as Branch;
        node = branch.get(keys[axis][group])!;
        if (!node) branch.set(keys[axis][group], (node = axis + 1 < keys.length ? new Map() : new Sum()));
      }
      const sum = node as Sum;
      const wasEmpty = sum.counts[0] <= 0;
      for (let index = 0; index < width; index++) sum.counts[index] += weight * counts[group * width + index];
      if (wasEmpty && sum.counts[0] > 0 && ++this.#occupied > this.limit) {
        throw overLimit(`dim and byAttribute make more than ${this.limit} groups`, this.limit);
      }
      durations?.addTo((sum.durations ??= new GatheredDurations()), group);
    }
  }

  /** The groups that have cases, sorted by key, and their total, which adds counts and never rates. */
  report(): { total: Group; groups: Group[] } {
    const total = new Sum();
    const allRuns: Run[] = [];
    const groups: Group[] = [];
    const visit = (node: Branch | Sum, key: (string | null)[]) => {
      if (!(node instanceof Sum)) {
        const values = sorted([...node.keys()], this.question.axes[key.length]);
        for (const value of values) visit(node.get(value)!, [...key, value]);
      } else if (node.counts[0] > 0) {
        const runs = node.durations?.runs() ?? [];
        groups.push(this.#groupOf(key, node, runs));
        node.counts.forEach((count, index) => (total.counts[index] += count));
        for (const run of runs) allRuns.push(run);
      }
    };
    visit(this.#root, []);
    return { total: this.#groupOf([], total, allRuns), groups };
  }

  #groupOf(key: Group['key'], { counts }: Sum, runs: readonly Run[]): Group {
    const [cases, resolved, assumedResolved, abandoned, reopened, oneTime, robotToHuman, humanToRobot] =
      counts;
    return {
      key,
      cases,
      resolved,
      assumedResolved,
      abandoned,
      open: cases - resolved - abandoned,
      reopened,
      oneTime,
      robotToHuman,
      humanToRobot,
      rate: cases === 0 ? null : resolved / cases,
      oneTimeRate: cases === 0 ? null : oneTime / cases,
      duration: new Durations(runs, resolved, this.question.rules.binEdgesSeconds),
    };
  }
}

/** Times go in time order, which differs from their order as text when clocks go back. */
function sorted(values: (string | null)[], { time }: Axis): (string | null)[] {
  if (!time) return values.sort(compareText);
  return values
    .map((value) => ({ value, ms: Date.parse(value!) }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ value }) => value);
}
