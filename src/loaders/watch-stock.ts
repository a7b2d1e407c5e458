import { STOCK } from '../engine/inventory/stock-fold.js';
import type { LoggedEvent } from '../engine/log/event.js';
import { all } from '../engine/maybe-async.js';
import { followLog } from './follow-log.js';
import { SkuStock } from './inventory.js';
import type { Ledger } from './ledger.js';
import { View } from './view.js';

interface Watched {
  /** The stock last sent. */
  sent?: string;
  /** When the stock may next change with no new event: a step dated in the future, or the window's end. */
  dueMs: number;
}

/** The present stock of each SKU, then its stock after each commit or tick of the clock that changes it. */
export async function* watchStock(
  ledger: Ledger,
  start: View,
  { skus, location }: { skus: readonly string[]; location?: string },
  signal: AbortSignal,
): AsyncGenerator<SkuStock> {
  const watched = new Map<string, Watched>(skus.map((sku) => [sku, { dueMs: Infinity }]));
  let dueMs = Infinity;

  async function changed(view: View, candidates: readonly string[]): Promise<SkuStock[]> {
    const windows = await all(candidates.map((sku) => view.windows(STOCK, sku, view.clockMs, view.clockMs)));
    return candidates.flatMap((sku, index) => {
      const [{ state: timeline, endMs }] = windows[index];
      const stock = new SkuStock(view, sku, timeline, { location });
      const next = timeline.stepsBy(view.clockMs);
      const now = {
        sent: JSON.stringify(stock.cells),
        dueMs: next < timeline.length ? timeline.atMs(next) : endMs,
      };
      const same = watched.get(sku)!.sent === now.sent;
      watched.set(sku, now);
      dueMs = Math.min(dueMs, now.dueMs);
      return same ? [] : [stock];
    });
  }

  yield* await changed(start, [...watched.keys()]);
  let touched = new Set<string>();
  let last: LoggedEvent | undefined;
  for await (const { view, events } of followLog(ledger, start, signal)) {
    for (const event of events) {
      // The events of one commit share their recorded time, and are shown together or not at all.
      if (touched.size > 0 && event.recordedMs !== last!.recordedMs) {
        yield* await changed(new View(view.mirror, view.profile, last!.position, view.clockMs), [...touched]);
        touched = new Set();
      }
      if (event.subject === 'SKU' && watched.has(event.key!)) touched.add(event.key!);
      last = event;
    }
    if ((last?.position ?? start.position) < view.position) continue;
    if (dueMs <= view.clockMs) {
      dueMs = Infinity;
      for (const [sku, each] of watched) {
        if (each.dueMs <= view.clockMs) touched.add(sku);
        else dueMs = Math.min(dueMs, each.dueMs);
      }
    }
    if (touched.size === 0) continue;
    yield* await changed(view, [...touched]);
    touched = new Set();
  }
}
