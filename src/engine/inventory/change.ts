import { compareText } from '../text-order.js';
import { totalByState, type StateQuantity, type StockLevel } from './level.js';
import { exact, type Cell } from './tally.js';
import type { Timeline } from './timeline.js';

export interface StockFlow {
  readonly from: string | null;
  readonly to: string | null;
  quantity: number;
}

export const stateChanges = (before: StockLevel, after: StockLevel): StateQuantity[] =>
  totalByState([
    ...after.states,
    ...before.states.map(({ state, quantity }) => ({ state, quantity: -quantity })),
  ]);

/**
 * Totals the moves after one instant and up to another by their two states, given the windows that span
 * them. A negative move counts the other way round, and a count is not a move. Seen from one location,
 * every other location is outside the stock.
 */
export function flowsOf(
  timelines: readonly Timeline[],
  fromMs: number,
  toMs: number,
  location?: string,
): StockFlow[] {
  const flows = new Map<string | null, Map<string | null, StockFlow>>();
  const stateOf = (cell?: Cell) =>
    cell && (location === undefined || cell.location === location) ? cell.state : null;
  const tally = timelines[0].tallyAfter(timelines[0].stepsBy(fromMs));
  tally.onMove = (source, target, quantity) => {
    const from = stateOf(quantity < 0 ? target : source);
    const to = stateOf(quantity < 0 ? source : target);
    if (quantity === 0 || (from === null && to === null)) return;
    const outward = flows.get(from) ?? flows.set(from, new Map()).get(from)!;
    const flow = outward.get(to) ?? outward.set(to, { from, to, quantity: 0 }).get(to)!;
    flow.quantity = exact(flow.quantity + Math.abs(quantity));
  };
  for (const timeline of timelines) timeline.play(tally, timeline.stepsBy(fromMs), timeline.stepsBy(toMs));
  return [...flows.values()]
    .flatMap((outward) => [...outward.values()])
    .sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
}
