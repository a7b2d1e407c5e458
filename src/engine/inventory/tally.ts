import { AVAILABLE } from '../log/kinds.js';
import { compareText } from '../text-order.js';

/** Null is the place of stock that has no location. */
export type Place = string | null;

/** What a step does, less its time and quantity. A null state in a move is outside the stock. */
export type Action =
  | readonly [kind: 'move', location: Place, from: string | null, to: string | null]
  | readonly [kind: 'count', location: Place, state: string]
  | readonly [kind: 'item', location: Place, state: string, item: string]
  | readonly [kind: 'void'];

/** A SKU's stock at one instant, sorted and without zeros, so that equal stock is equal JSON. */
export interface Stock {
  /** A quantity that has left the exact range of numbers is NaN, which JSON stores as null. */
  readonly cells: readonly (readonly [location: Place, state: string, quantity: number | null])[];
  readonly items: readonly (readonly [item: string, location: Place, state: string, sinceMs: number])[];
}

export interface Cell {
  readonly location: Place;
  readonly state: string;
  quantity: number;
}

export const NO_STOCK: Stock = { cells: [], items: [] };

/** A SKU's stock while steps are being applied to it in time order. */
export class Tally {
  /** The total of the state "available" over every location. */
  available = 0;
  readonly items = new Map<string, { readonly cell: Cell; readonly sinceMs: number }>();
  /** Told of each move, but not of counts. No cell means outside the stock. */
  onMove?: (from: Cell | undefined, to: Cell | undefined, quantity: number) => void;
  private readonly places = new Map<Place, Map<string, Cell>>();

  constructor({ cells, items }: Stock) {
    for (const [location, state, quantity] of cells) this.add(this.cell(location, state), quantity ?? NaN);
    for (const [item, location, state, sinceMs] of items)
      this.items.set(item, { cell: this.cell(location, state), sinceMs });
  }

  apply(action: Action, quantity: number, atMs: number): void {
    if (action[0] === 'move') {
      const [, location, from, to] = action;
      const source = from === null ? undefined : this.cell(location, from);
      this.move(source, to === null ? undefined : this.cell(location, to), quantity);
    } else if (action[0] === 'count') {
      const cell = this.cell(action[1], action[2]);
      const before = cell.quantity;
      cell.quantity = quantity;
      if (cell.state === AVAILABLE) this.retotal(exact(quantity - before));
    } else if (action[0] === 'item') {
      const [, location, state, item] = action;
      const previous = this.items.get(item)?.cell;
      const cell = this.cell(location ?? previous?.location ?? null, state);
      if (cell === previous) return;
      this.items.set(item, { cell, sinceMs: atMs });
      this.move(previous, cell, 1);
    }
  }

  cell(location: Place, state: string): Cell {
    let states = this.places.get(location);
    if (!states) this.places.set(location, (states = new Map<string, Cell>()));
    let cell = states.get(state);
    if (!cell) states.set(state, (cell = { location, state, quantity: 0 }));
    return cell;
  }

  /** The cells that hold something, by location and then state. */
  cells(): Cell[] {
    const cells: Cell[] = [];
    for (const states of this.places.values()) {
      for (const cell of states.values()) if (cell.quantity !== 0) cells.push(cell);
    }
    return cells.sort((a, b) => compareText(a.location, b.location) || compareText(a.state, b.state));
  }

  stock(): Stock {
    return {
      cells: this.cells().map(({ location, state, quantity }) => [location, state, quantity]),
      items: [...this.items]
        .sort(([a], [b]) => compareText(a, b))
        .map(([item, { cell, sinceMs }]) => [item, cell.location, cell.state, sinceMs]),
    };
  }

  private move(from: Cell | undefined, to: Cell | undefined, quantity: number): void {
    if (from) this.add(from, -quantity);
    if (to) this.add(to, quantity);
    this.onMove?.(from, to, quantity);
  }

  private add(cell: Cell, quantity: number): void {
    cell.quantity = exact(cell.quantity + quantity);
    if (cell.state === AVAILABLE) this.retotal(Number.isNaN(cell.quantity) ? NaN : quantity);
  }

  private retotal(change: number): void {
    this.available = exact(this.available + change);
    if (!Number.isNaN(this.available)) return;
    // Adding up the cells again lets a count bring the total back from beyond the exact range.
    let total = 0n;
    for (const states of this.places.values()) {
      const quantity = states.get(AVAILABLE)?.quantity ?? 0;
      if (Number.isNaN(quantity)) return;
      total += BigInt(quantity);
    }
    this.available = exact(Number(total));
  }
}

/** Past 2^53 a sum would be silently rounded. NaN cannot be mistaken for an answer. */
export const exact = (quantity: number): number =>
  Math.abs(quantity) <= Number.MAX_SAFE_INTEGER ? quantity : NaN;
