import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { after } from '../../engine/maybe-async.js';
import {
  countShopperDays,
  firstShopperDays,
  shopperDay,
  type ShopperDay,
} from '../../loaders/saturation/days.js';
import type { View } from '../../loaders/view.js';
import { SaturationArgs, SaturationsArgs } from '../../schema/saturation/arguments.js';
import { Saturation, SaturationPage } from '../../schema/saturation/day.js';
import { viewAt, type Context } from '../context.js';
import { pageOf, pageStart } from '../paging.js';
import { SCAN_COST } from '../prices.js';
import { Terms } from '../terms.js';

@Resolver(() => Saturation)
export class DayResolver {
  @Query(() => Saturation, { description: 'How busy one shopper was on one local day, hour by hour.' })
  @Terms({ scopes: ['SATURATION_READ'] })
  saturation(@Args(() => SaturationArgs) args: SaturationArgs, @Ctx() context: Context) {
    return after(viewAt(context, args.knownAt), (view) => shopperDay(view, args.shopper, args));
  }

  @FieldResolver()
  known(@Root() { view, shopper, timesheet }: ShopperDay) {
    return timesheet.orders.length + timesheet.shifts.length > 0 || view.knows('SHOPPER', shopper);
  }

  @FieldResolver()
  attributes(@Root() { view, shopper }: ShopperDay) {
    return view.attributes('SHOPPER', shopper);
  }
}

@Resolver(() => SaturationPage)
export class DaysResolver {
  @Query(() => SaturationPage, { description: 'One local day of many shoppers, in shopper order.' })
  @Terms<SaturationsArgs>({
    scopes: ['SATURATION_READ'],
    cost: ({ shoppers, first }) => shoppers?.length ?? first + SCAN_COST,
  })
  async saturations(@Args(() => SaturationsArgs) args: SaturationsArgs, @Ctx() context: Context) {
    const { view, after } = await pageStart(context, args);
    const days = await firstShopperDays(view, { ...args, after }, args.first + 1);
    return { view, args, ...pageOf(view, days, args.first, ({ shopper }) => shopper) };
  }

  /** The page's price covers one count, so aliases of this field share it. */
  @FieldResolver()
  totalCount(@Root() page: { view: View; args: SaturationsArgs; count?: Promise<number> }) {
    return (page.count ??= countShopperDays(page.view, page.args));
  }
}
