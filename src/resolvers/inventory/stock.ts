import { Args, Ctx, FieldResolver, Query, Resolver, Root, Subscription } from 'type-graphql';
import { after } from '../../engine/maybe-async.js';
import { stockOf, stocksOf, type SkuStock } from '../../loaders/inventory.js';
import { watchStock } from '../../loaders/watch-stock.js';
import {
  InventoriesArgs,
  InventoryArgs,
  InventoryChangedArgs,
  ItemArgs,
} from '../../schema/inventory/arguments.js';
import { Inventory, Item } from '../../schema/inventory/stock.js';
import { viewAt, type Context } from '../context.js';
import { streamOf } from '../stream.js';
import { Terms } from '../terms.js';

const eachSku = ({ skus }: { skus: string[] }) => skus.length;

@Resolver(() => Inventory)
export class StockResolver {
  @Query(() => Inventory, { description: "A SKU's stock at an instant." })
  @Terms({ scopes: ['INVENTORY_READ'] })
  inventory(@Args(() => InventoryArgs) args: InventoryArgs, @Ctx() context: Context) {
    return after(viewAt(context, args.knownAt), (view) => stockOf(view, args.sku, args));
  }

  @Query(() => [Inventory], {
    description: 'The stock of several SKUs at an instant, in the order asked for.',
  })
  @Terms({ scopes: ['INVENTORY_READ'], cost: eachSku })
  inventories(@Args(() => InventoriesArgs) args: InventoriesArgs, @Ctx() context: Context) {
    return after(viewAt(context, args.knownAt), (view) => stocksOf(view, args.skus, args));
  }

  @Query(() => Item, {
    nullable: true,
    description: 'Where one item was at an instant; null before its first move.',
  })
  @Terms({ scopes: ['INVENTORY_READ'] })
  item(@Args(() => ItemArgs) args: ItemArgs, @Ctx() context: Context) {
    const { sku, item } = args;
    const stock = after(viewAt(context, args.knownAt), (view) => stockOf(view, sku, args));
    return after(stock, (level) => {
      const found = level.item(item);
      return found ? { sku, item, ...found } : null;
    });
  }

  @Subscription(() => Inventory, {
    topics: 'log',
    description: "Each SKU's stock now, and again whenever it changes.",
  })
  @Terms({ scopes: ['INVENTORY_READ'], cost: eachSku })
  inventoryChanged(
    @Args(() => InventoryChangedArgs) args: InventoryChangedArgs,
    @Ctx() { ledger, view }: Context,
  ) {
    return streamOf((signal) => watchStock(ledger, view, args, signal));
  }

  @FieldResolver()
  known(@Root() { view, sku, timeline }: SkuStock) {
    return timeline.length > 0 || view.knows('SKU', sku);
  }

  @FieldResolver()
  attributes(@Root() { view, sku }: SkuStock) {
    return view.attributes('SKU', sku);
  }
}
