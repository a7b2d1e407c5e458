/**
 * Columns of whole numbers in one buffer, each as distances from its least value in as few bytes as they need.
 * They are read where they lie, so the stored form and the cached form are the same and loading decodes nothing.
 *
 * The buffer starts with an entry for each column: its least value, where it starts and ends, and its width.
 * A column with NaN, Infinity or a span past 2^48 holds plain doubles. Everything is little-endian.
 */
export type NarrowColumns = DataView;

const [LEAST, START, END, WIDTH, ENTRY_BYTES] = [0, 8, 12, 16, 17];
const WIDTHS = [1, 2, 4, 6];
const DOUBLE = 8;

export function packNarrow(columns: readonly (readonly number[])[]): NarrowColumns {
  let end = columns.length * ENTRY_BYTES;
  const entries = columns.map((values) => {
    let [least, most] = [Infinity, -Infinity];
    for (const value of values) {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    const width = WIDTHS.find((bytes) => most - least < 256 ** bytes) ?? DOUBLE;
    return {
      values,
      least: width === DOUBLE ? 0 : least,
      width,
      start: end,
      end: (end += width * values.length),
    };
  });

  const view = new DataView(new ArrayBuffer(end));
  entries.forEach(({ values, least, width, start, end }, column) => {
    view.setFloat64(column * ENTRY_BYTES + LEAST, least, true);
    view.setUint32(column * ENTRY_BYTES + START, start, true);
    view.setUint32(column * ENTRY_BYTES + END, end, true);
    view.setUint8(column * ENTRY_BYTES + WIDTH, width);
    for (let row = 0; row < values.length; row++)
      write(view, start + row * width, width, values[row] - least);
  });
  return view;
}

export function valueAt(view: NarrowColumns, column: number, row: number): number {
  const width = widthOf(view, column);
  return leastOf(view, column) + read(view, startOf(view, column) + row * width, width);
}

/** How many values of a sorted column are at most `value`. */
export function countAtMost(view: NarrowColumns, column: number, value: number): number {
  const [start, width] = [startOf(view, column), widthOf(view, column)];
  const distance = value - leastOf(view, column);
  let low = 0;
  for (let high = lengthOf(view, column); low < high;) {
    const middle = (low + high) >>> 1;
    if (read(view, start + middle * width, width) <= distance) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lengthOf = (view: NarrowColumns, column: number): number =>
  (endOf(view, column) - startOf(view, column)) / widthOf(view, column);

/** Where a column ends. The buffer may hold something else after its last. */
export const endOf = (view: NarrowColumns, column: number): number =>
  view.getUint32(column * ENTRY_BYTES + END, true);

const leastOf = (view: DataView, column: number) => view.getFloat64(column * ENTRY_BYTES + LEAST, true);
const startOf = (view: DataView, column: number) => view.getUint32(column * ENTRY_BYTES + START, true);
const widthOf = (view: DataView, column: number) => view.getUint8(column * ENTRY_BYTES + WIDTH);

function read(view: DataView, at: number, width: number): number {
  if (width === 1) return view.getUint8(at);
  if (width === 2) return view.getUint16(at, true);
  if (width === 4) return view.getUint32(at, true);
  if (width === 6) return view.getUint32(at, true) + view.getUint16(at + 4, true) * 2 ** 32;
  return view.getFloat64(at, true);
}

function write(view: DataView, at: number, width: number, value: number): void {
  if (width === 1) view.setUint8(at, value);
  else if (width === 2) view.setUint16(at, value, true);
  // NaN has many bit patterns, and equal columns must be equal bytes.
  else if (width === DOUBLE) view.setFloat64(at, Number.isNaN(value) ? NaN : value, true);
  else view.setUint32(at, value, true);
  if (width === 6) view.setUint16(at + 4, value / 2 ** 32, true);
}
