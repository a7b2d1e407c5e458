import type { Fold } from '../log/fold.js';
import { decodeSpanLists, encodeSpanLists } from './span-codec.js';
import { withoutSpans, withSpans, type Span, type Spans } from './spans.js';

/** Every order and shift of one shopper. It holds intervals, so it serves any time zone. */
export interface Timesheet {
  readonly orders: Spans;
  readonly shifts: Spans;
}

/**
 * Of the events for one order, the last recorded with an end holds, else the last recorded. Every shift
 * counts. Adding an event searches the order ids once and rebuilds one or two blocks.
 */
export const TIMESHEET: Fold<Timesheet, 'order' | 'shift'> = {
  name: 'timesheet',
  subject: 'SHOPPER',
  kinds: ['order', 'shift'],
  empty: { orders: [], shifts: [] },
  apply(state, facts) {
    const orders = new Map<string, Span>();
    const shifts: Span[] = [];
    for (const fact of facts) {
      const id = fact.kind === 'order' ? fact.body.order : '';
      const span = { id, start: fact.at, end: fact.body.end ?? Infinity, role: fact.body.role ?? null };
      if (fact.kind === 'shift') shifts.push(span);
      else if (replaces(span, orders.get(id))) orders.set(id, span);
    }
    return { orders: withOrders(state.orders, orders), shifts: withSpans(state.shifts, shifts) };
  },
  sizeBytes: ({ orders, shifts }) => 100 + sizeBytes(orders) + sizeBytes(shifts),
  codec: {
    encode: ({ orders, shifts }) => encodeSpanLists([orders, shifts]),
    decode(bytes) {
      const [orders, shifts] = decodeSpanLists(bytes);
      return { orders, shifts };
    },
  },
};

function withOrders(held: Spans, arrived: Map<string, Span>): Spans {
  const kept =
    held.length === 0
      ? held
      : withoutSpans(held, new Set(arrived.keys()), (earlier) => {
          if (replaces(arrived.get(earlier.id)!, earlier)) return true;
          arrived.delete(earlier.id);
          return false;
        });
  return withSpans(kept, [...arrived.values()]);
}

const replaces = (later: Span, earlier?: Span) =>
  !earlier || later.end !== Infinity || earlier.end === Infinity;

/** Neighbouring blocks often share their columns, which then count once. */
function sizeBytes(spans: Spans): number {
  let bytes = 0;
  spans.forEach(({ columns, ids }, index) => {
    bytes += 145 + ids.length;
    if (columns !== spans[index - 1]?.columns) bytes += 700 + 17 * columns.starts.length;
  });
  return bytes;
}
