import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { catalogueOf } from '../../loaders/inventory.js';
import type { View } from '../../loaders/view.js';
import { CatalogueArgs } from '../../schema/inventory/arguments.js';
import { InventoryPage } from '../../schema/inventory/stock.js';
import type { Context } from '../context.js';
import { countRows, gather, pageOf, pageStart } from '../paging.js';
import { SCAN_COST } from '../prices.js';
import { Terms } from '../terms.js';

const isFiltered = ({ inStock, where }: CatalogueArgs) => inStock != null || !!where?.length;

@Resolver(() => InventoryPage)
export class CatalogueResolver {
  @Query(() => InventoryPage, { description: 'The stock of every known SKU at an instant, in SKU order.' })
  @Terms<CatalogueArgs>({
    scopes: ['INVENTORY_READ'],
    cost: (args) => args.first + (isFiltered(args) ? SCAN_COST : 0),
  })
  async catalogue(@Args(() => CatalogueArgs) args: CatalogueArgs, @Ctx() context: Context) {
    const { view, after } = await pageStart(context, args);
    const stocks = await gather(catalogueOf(view, args, after, args.first + 1), args.first);
    return { view, args, ...pageOf(view, stocks, args.first, ({ sku }) => sku) };
  }

  @FieldResolver()
  @Terms({ scopes: [], cost: () => SCAN_COST })
  totalCount(@Root() { view, args }: { view: View; args: CatalogueArgs }) {
    return isFiltered(args) ? countRows(catalogueOf(view, args)) : view.countKeys('SKU');
  }
}
