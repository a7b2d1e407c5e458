import { AVAILABLE } from '../log/kinds.js';
import { addToList } from '../map-of-lists.js';
import { compareText } from '../text-order.js';
import { exact, type Cell, type Place } from './tally.js';
import type { Timeline } from './timeline.js';

export interface StateQuantity {
  readonly state: string;
  readonly quantity: number;
}

export interface LocationStock {
  readonly location: Place;
  readonly available: number;
  readonly states: StateQuantity[];
}

/** A SKU's stock at an instant, at one location or at all. Each part is worked out only when it is read. */
export class StockLevel {
  private readonly steps: number;
  private held?: Cell[];

  constructor(
    readonly timeline: Timeline,
    readonly at: number,
    readonly location?: string,
  ) {
    this.steps = timeline.stepsBy(at);
  }

  get available(): number {
    return this.timeline.availableAfter(this.steps, this.location);
  }

  get states(): StateQuantity[] {
    return totalByState(this.cells);
  }

  get locations(): LocationStock[] {
    const places = new Map<Place, StateQuantity[]>();
    for (const cell of this.cells) addToList(places, cell.location, cell);
    return [...places].map(([location, states]) => ({
      location,
      available: states.find(({ state }) => state === AVAILABLE)?.quantity ?? 0,
      states,
    }));
  }

  /** Sorted by location and state, without zeros. */
  get cells(): readonly Cell[] {
    return (this.held ??= this.timeline
      .tallyAfter(this.steps)
      .cells()
      .filter(({ location }) => this.location === undefined || location === this.location));
  }

  item(item: string): { state: string; location: Place; since: number } | undefined {
    const found = this.timeline.tallyAfter(this.steps).items.get(item);
    return found && { state: found.cell.state, location: found.cell.location, since: found.sinceMs };
  }
}

/** Sorted by state, without zeros. */
export function totalByState(quantities: readonly StateQuantity[]): StateQuantity[] {
  const totals = new Map<string, number>();
  for (const { state, quantity } of quantities) totals.set(state, exact((totals.get(state) ?? 0) + quantity));
  return [...totals]
    .filter(([, quantity]) => quantity !== 0)
    .sort(([a], [b]) => compareText(a, b))
    .map(([state, quantity]) => ({ state, quantity }));
}
