const BUCKETS = 4096;

/** A copy of a column with more room. Room that is never written takes no memory. */
export function grown<Column extends Float64Array | Int32Array>(
  column: Column,
  length = 2 * column.length,
): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

/**
 * The nth greatest of some whole numbers, counted from 1, and how many of the n greatest are equal to it.
 * A few passes narrow a histogram down to one value, in a tenth of the time of a sort and with no copy.
 */
export function nthGreatest(values: Float64Array, nth: number): { value: number; equals: number } {
  let low = Infinity;
  let high = -Infinity;
  for (let index = 0; index < values.length; index++) {
    if (values[index] < low) low = values[index];
    if (values[index] > high) high = values[index];
  }
  while (low < high) {
    const width = Math.ceil((high - low + 1) / BUCKETS);
    const counts = new Int32Array(BUCKETS);
    for (let index = 0; index < values.length; index++) {
      if (values[index] >= low && values[index] <= high) counts[Math.floor((values[index] - low) / width)]++;
    }
    let bucket = BUCKETS - 1;
    while (counts[bucket] < nth) nth -= counts[bucket--];
    low += bucket * width;
    high = Math.min(high, low + width - 1);
  }
  return { value: low, equals: nth };
}
