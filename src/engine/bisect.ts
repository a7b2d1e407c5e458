/** The numbers in one line of the processor's cache. */
const LINE = 8;
const MOST_SCANNED = 16 * LINE;

/** How many of the first `length` values, which are sorted, are at most `value`. The first `low` are known to be. */
export function countUpTo(sorted: ArrayLike<number>, value: number, length = sorted.length, low = 0): number {
  let high = length;
  while (high - low > MOST_SCANNED) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  // Each step of a bisection waits for memory before it knows where to look next. These reads depend on
  // nothing, so they all wait at once: one in each line, and then those of the line that holds the answer.
  let lines = 0;
  for (let index = low + LINE - 1; index < high; index += LINE) lines += +(sorted[index] <= value);
  let count = low + lines * LINE;
  const end = Math.min(count + LINE - 1, high);
  for (let index = count; index < end; index++) count += +(sorted[index] <= value);
  return count;
}
