import type { Fact } from '../log/event.js';
import type { Fold } from '../log/fold.js';
import { HOUR_MS } from '../time/instant.js';
import { NO_STOCK, type Action } from './tally.js';
import { entriesOf, Timeline, type Step } from './timeline.js';

type StockKind = 'stockMove' | 'stockCount' | 'itemMove';

/** An hour with this many times a window's steps is cut within the hour. */
const CROWDED_HOUR = 2;

/**
 * A SKU's history as windows that start on the hour. They are sparse: a window closes only once its steps
 * outnumber both `floor` and the entries of its opening, so that openings never outweigh the history.
 */
export function stockFold(floor: number): Fold<Timeline, StockKind> {
  return {
    name: 'stock',
    subject: 'SKU',
    kinds: ['stockMove', 'stockCount', 'itemMove'],
    empty: Timeline.of({ stock: NO_STOCK, position: 0 }, []),
    apply: withFacts,
    sizeBytes: (timeline) => timeline.sizeBytes,
    codec: { encode: (timeline) => timeline.encode(), decode: (bytes) => Timeline.decode(bytes) },
    windows: {
      withdraw: withFacts,
      rewind: (timeline, position, previous) => timeline.rewound(position, previous),
      reopen: (timeline, previous) => Timeline.of(previous.closing(), timeline.steps()),
      split: (timeline) => split(timeline, floor),
      openedAt: (timeline) => timeline.openedAt,
    },
  };
}

export const STOCK = stockFold(64);

function withFacts(timeline: Timeline, facts: readonly Fact<StockKind | 'void'>[]): Timeline {
  const steps = timeline.steps().concat(facts.map(stepOf));
  return Timeline.of(
    timeline.opening,
    steps.sort((a, b) => a.atMs - b.atMs || a.position - b.position),
  );
}

function stepOf(fact: Fact<StockKind | 'void'>): Step {
  const step = (action: Action, quantity: number) => ({
    atMs: fact.at!,
    position: fact.position,
    action,
    quantity,
  });
  if (fact.kind === 'void') return step(['void'], fact.voids!);
  const location = fact.body.location ?? null;
  if (fact.kind === 'itemMove') return step(['item', location, fact.body.state, fact.body.item], 1);
  if (fact.kind === 'stockCount') return step(['count', location, fact.body.state!], fact.body.quantity);
  return step(['move', location, fact.body.from ?? null, fact.body.to ?? null], fact.body.quantity);
}

function split(timeline: Timeline, floor: number): { startMs: number; state: Timeline }[] | undefined {
  const parts: { startMs: number; state: Timeline }[] = [];
  let { opening } = timeline;
  let startMs = -Infinity;
  let first = 0;
  for (let next = 1; next < timeline.length; next++) {
    const size = Math.max(floor, entriesOf(opening.stock));
    if (next - first < size) continue;
    const atMs = timeline.atMs(next);
    const cutMs = next - first < CROWDED_HOUR * size ? Math.floor(atMs / HOUR_MS) * HOUR_MS : atMs;
    if (cutMs <= timeline.atMs(next - 1)) continue;
    const state = Timeline.of(opening, timeline.steps(first, next));
    parts.push({ startMs, state });
    [opening, startMs, first] = [state.closing(), cutMs, next];
  }
  return first === 0
    ? undefined
    : [...parts, { startMs, state: Timeline.of(opening, timeline.steps(first)) }];
}
