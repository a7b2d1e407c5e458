import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** A small heap may grow to this between collections, since collecting it often costs a fifth of the speed. */
const ROOMY_BYTES = 256 * 2 ** 20;
const LEAST_PERCENT = 30;
const MOST_PERCENT = 300;
const LOOK_MS = 250;

/** Fits V8's garbage collector to a server with a cache. It affects the whole process, so the library leaves it. */
export function tuneCollector(): void {
  // While the cache fills, much survives. V8 would conclude that the same code always makes long-lived
  // objects, and put each later request's in the old generation, which took a third off the speed of `cases`.
  setFlagsFromString('--no-allocation-site-pretenuring');

  // With memory to spare, V8 lets the heap grow to four times what is live, which for a full cache is gigabytes.
  setInterval(() => {
    const percent = Math.round(100 * (ROOMY_BYTES / getHeapStatistics().used_heap_size - 1));
    setFlagsFromString(`--heap-growing-percent=${Math.min(Math.max(percent, LEAST_PERCENT), MOST_PERCENT)}`);
  }, LOOK_MS).unref();
}
