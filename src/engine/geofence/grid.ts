/**
 * Points sorted into square cells. Only cells that hold a point exist, so memory follows the number of
 * points and not the area that they cover. Cells are numbered in the order of their first point.
 */
export class Grid {
  /** Indices of points, cell after cell. */
  readonly order: Int32Array;
  /** Where each cell begins in `order`, and at last where the final one ends. */
  readonly starts: Int32Array;
  cells = 0;

  private readonly columns: Int32Array;
  private readonly rows: Int32Array;
  /** An open-addressed hash table of cell numbers, never more than half full. */
  private readonly slots: Int32Array;

  constructor(xs: Float64Array, ys: Float64Array, side: number) {
    const count = xs.length;
    let reach = 0;
    for (let point = 0; point < count; point++)
      reach = Math.max(reach, Math.abs(xs[point]), Math.abs(ys[point]));
    const mostCells = Math.min(count, Math.ceil((2 * reach) / side + 2) ** 2);
    this.columns = new Int32Array(mostCells);
    this.rows = new Int32Array(mostCells);
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * mostCells + 2))).fill(-1);

    const cellOf = new Int32Array(count);
    const starts = new Int32Array(mostCells + 1);
    for (let point = 0; point < count; point++) {
      cellOf[point] = this.open(Math.floor(xs[point] / side), Math.floor(ys[point] / side));
      starts[cellOf[point]]++;
    }
    for (let cell = 1; cell <= this.cells; cell++) starts[cell] += starts[cell - 1];
    this.order = new Int32Array(count);
    for (let point = count - 1; point >= 0; point--) this.order[--starts[cellOf[point]]] = point;
    this.starts = starts;
  }

  /** The cell so many steps from another, or -1 if it holds no point. */
  beside(cell: number, east: number, north: number): number {
    return this.slots[this.slotOf(this.columns[cell] + east, this.rows[cell] + north)];
  }

  private open(column: number, row: number): number {
    const slot = this.slotOf(column, row);
    if (this.slots[slot] < 0) {
      this.columns[this.cells] = column;
      this.rows[this.cells] = row;
      this.slots[slot] = this.cells++;
    }
    return this.slots[slot];
  }

  private slotOf(column: number, row: number): number {
    const { slots, columns, rows } = this;
    const hash = Math.imul(Math.imul(column, 0x9e3779b1) ^ row, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const cell = slots[slot];
      if (cell < 0 || (columns[cell] === column && rows[cell] === row)) return slot;
    }
  }
}
