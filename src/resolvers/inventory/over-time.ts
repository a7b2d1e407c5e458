import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { flowsOf, stateChanges } from '../../engine/inventory/change.js';
import { historyOf, type StockHistory } from '../../engine/inventory/history.js';
import { after, all } from '../../engine/maybe-async.js';
import { badInput, overLimit } from '../../engine/refusal.js';
import { bucketEdges } from '../../engine/time/buckets.js';
import { resolveRange } from '../../engine/time/calendar.js';
import { formatInstant } from '../../engine/time/instant.js';
import { stockOf, timelinesOf, type SkuStock } from '../../loaders/inventory.js';
import { InventoryChangeArgs, InventoryHistoryArgs } from '../../schema/inventory/arguments.js';
import { InventoryChange, InventoryHistory } from '../../schema/inventory/over-time.js';
import { viewAt, type Context } from '../context.js';
import { bucketsCost, bucketsIn } from '../prices.js';
import { Terms } from '../terms.js';

interface Change {
  readonly before: SkuStock;
  readonly after: SkuStock;
}

@Resolver(() => InventoryChange)
export class ChangeResolver {
  @Query(() => InventoryChange, {
    description: "A SKU's stock at `to` less its stock at `from`, and what moved.",
  })
  @Terms({ scopes: ['INVENTORY_READ'] })
  inventoryChange(@Args(() => InventoryChangeArgs) args: InventoryChangeArgs, @Ctx() context: Context) {
    const { sku, from, to, location } = args;
    if (to < from)
      throw badInput(`to: ${formatInstant(to)} is before from, ${formatInstant(from)}; swap them.`);
    const ends = after(viewAt(context, args.knownAt), (view) =>
      all([from, to].map((at) => stockOf(view, sku, { at, location }))),
    );
    return after(ends, ([before, later]) => ({
      before,
      after: later,
      available: later.available - before.available,
    }));
  }

  @FieldResolver()
  states(@Root() change: Change) {
    return stateChanges(change.before, change.after);
  }

  @FieldResolver()
  flows(@Root() change: Change) {
    const { view, sku, location, at: fromMs } = change.before;
    const toMs = change.after.at;
    return after(timelinesOf(view, sku, fromMs, toMs), (timelines) =>
      flowsOf(timelines, fromMs, toMs, location),
    );
  }
}

@Resolver(() => InventoryHistory)
export class HistoryResolver {
  @Query(() => InventoryHistory, {
    description: "A SKU's available stock over a range, with every stock-out.",
  })
  @Terms<InventoryHistoryArgs>({
    scopes: ['INVENTORY_READ'],
    cost: bucketsCost,
    buckets: bucketsIn,
  })
  inventoryHistory(@Args(() => InventoryHistoryArgs) args: InventoryHistoryArgs, @Ctx() context: Context) {
    const zone = args.timeZone ?? context.view.settings.timeZone;
    const range = resolveRange(args.range, zone);
    const edges = bucketEdges(range, args.every, zone, context.limits.buckets);
    const timelines = after(viewAt(context, args.knownAt), (view) =>
      timelinesOf(view, args.sku, range.start, range.end),
    );
    return after(timelines, (loaded) => historyOf(loaded, range, edges, args.location));
  }

  @FieldResolver()
  stockOuts(@Root() { stockOuts }: StockHistory, @Ctx() { limits }: Context) {
    if (stockOuts.length > limits.buckets)
      throw overLimit(`range: it has ${stockOuts.length} stock-outs`, limits.buckets);
    return stockOuts;
  }
}
