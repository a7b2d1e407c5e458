import { StockLevel } from '../engine/inventory/level.js';
import { STOCK } from '../engine/inventory/stock-fold.js';
import { Timeline } from '../engine/inventory/timeline.js';
import type { AttributeFilter } from '../engine/log/attributes.js';
import { after, type MaybeAsync } from '../engine/maybe-async.js';
import type { View } from './view.js';

export interface StockQuestion {
  /** The view's clock if left out. */
  readonly at?: number;
  readonly location?: string;
}

export interface CatalogueQuestion extends StockQuestion {
  readonly inStock?: boolean;
  readonly where?: readonly AttributeFilter[];
}

/** A stock level that remembers whose it is and where it was read. */
export class SkuStock extends StockLevel {
  constructor(
    readonly view: View,
    readonly sku: string,
    timeline: Timeline,
    { at = view.clockMs, location }: StockQuestion,
  ) {
    super(timeline, at, location);
  }
}

export function stockOf(view: View, sku: string, question: StockQuestion): MaybeAsync<SkuStock> {
  const timeline = view.state(STOCK, sku, question.at ?? view.clockMs);
  if (timeline instanceof Promise)
    return timeline.then((loaded) => new SkuStock(view, sku, loaded, question));
  return new SkuStock(view, sku, timeline, question);
}

export function stocksOf(
  view: View,
  skus: readonly string[],
  question: StockQuestion,
): MaybeAsync<SkuStock[]> {
  return after(view.states(STOCK, skus, question.at ?? view.clockMs), (timelines) => {
    Timeline.prefetch(timelines);
    return timelines.map((timeline, index) => new SkuStock(view, skus[index], timeline, question));
  });
}

/** A SKU's windows from one instant to another, both included. */
export const timelinesOf = (view: View, sku: string, fromMs: number, toMs: number): MaybeAsync<Timeline[]> =>
  after(view.windows(STOCK, sku, fromMs, toMs), (windows) => windows.map(({ state }) => state));

/** The stock of every SKU that passes the filters, in SKU order, a run at a time. */
export async function* catalogueOf(
  present: View,
  question: CatalogueQuestion,
  afterSku?: string,
  firstRun?: number,
): AsyncGenerator<SkuStock[]> {
  const view = present.scanning();
  const { where, inStock } = question;
  for await (const skus of view.keyRuns('SKU', afterSku, firstRun)) {
    const stocks = await stocksOf(view, await view.passing('SKU', skus, where), question);
    yield inStock === undefined ? stocks : stocks.filter(({ available }) => available > 0 === inStock);
  }
}
