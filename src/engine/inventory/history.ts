import { AVAILABLE } from '../log/kinds.js';
import type { Interval } from '../time/instant.js';
import type { Timeline } from './timeline.js';

export interface StockBucket extends Interval {
  readonly open: number;
  close: number;
  min: number;
  max: number;
}

export interface StockHistory {
  readonly buckets: StockBucket[];
  readonly stockOuts: Interval[];
  readonly inStockShare: number;
}

/**
 * Available stock over a range, given the windows that span it and the edges of its buckets. Steps that share
 * an instant count as one, so a value that never held for a millisecond is neither a minimum nor a stock-out.
 * Takes time linear in the steps and the buckets.
 */
export function historyOf(
  timelines: readonly Timeline[],
  range: Interval,
  edges: readonly number[],
  location?: string,
): StockHistory {
  const buckets: StockBucket[] = [];
  const stockOuts: { start: number; end: number }[] = [];
  let outMs = 0;
  let bucket: StockBucket | undefined;

  forEachLevel(timelines, range, location, (start, end, available) => {
    if (bucket && start < bucket.end) {
      bucket.close = available;
      bucket.min = Math.min(bucket.min, available);
      bucket.max = Math.max(bucket.max, available);
    }
    for (let next = buckets.length; edges[next] < end; next++) {
      bucket = {
        start: edges[next],
        end: edges[next + 1],
        open: available,
        close: available,
        min: available,
        max: available,
      };
      buckets.push(bucket);
    }
    if (available > 0) return;
    outMs += end - start;
    const last = stockOuts.at(-1);
    if (last?.end === start) last.end = end;
    else stockOuts.push({ start, end });
  });
  const lengthMs = range.end - range.start;
  return { buckets, stockOuts, inStockShare: lengthMs > 0 ? (lengthMs - outMs) / lengthMs : 0 };
}

/** Visits, in order, stretches that tile the range and in which available stock stands still. */
function forEachLevel(
  timelines: readonly Timeline[],
  range: Interval,
  location: string | undefined,
  visit: (start: number, end: number, available: number) => void,
): void {
  let sinceMs = range.start;
  let available = timelines[0].availableAfter(timelines[0].stepsBy(sinceMs), location);
  const change = (atMs: number, next: number) => {
    if (atMs > sinceMs) visit(sinceMs, atMs, available);
    sinceMs = atMs;
    available = next;
  };

  const tally = location === undefined ? undefined : timelines[0].tallyAfter(timelines[0].stepsBy(sinceMs));
  const cell = tally?.cell(location!, AVAILABLE);
  for (const timeline of timelines) {
    const [from, to] = [timeline.stepsBy(range.start), timeline.stepsBy(range.end - 1)];
    if (tally) timeline.play(tally, from, to, (index) => change(timeline.atMs(index), cell!.quantity));
    else
      for (let index = from; index < to; index++)
        change(timeline.atMs(index), timeline.availableAfter(index + 1));
  }
  change(range.end, available);
}
