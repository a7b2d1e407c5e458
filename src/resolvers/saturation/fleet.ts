import { Args, Ctx, Query, Resolver } from 'type-graphql';
import { Fleet } from '../../engine/saturation/fleet.js';
import { bucketEdges } from '../../engine/time/buckets.js';
import { resolveRange } from '../../engine/time/calendar.js';
import { everyShopperRun } from '../../loaders/saturation/shoppers.js';
import { FleetSaturationArgs } from '../../schema/saturation/arguments.js';
import { FleetBucket } from '../../schema/saturation/fleet.js';
import { viewAt, type Context } from '../context.js';
import { bucketsCost, bucketsIn, SCAN_COST } from '../prices.js';
import { Terms } from '../terms.js';

@Resolver()
export class FleetResolver {
  @Query(() => [FleetBucket], {
    description: 'How busy all shoppers were together, in every bucket of a range, empty ones included.',
  })
  @Terms<FleetSaturationArgs>({
    scopes: ['SATURATION_READ'],
    buckets: bucketsIn,
    cost: (args) => SCAN_COST + bucketsCost(args),
  })
  async fleetSaturation(@Args(() => FleetSaturationArgs) args: FleetSaturationArgs, @Ctx() context: Context) {
    const zone = args.timeZone ?? context.view.settings.timeZone;
    const edges = bucketEdges(resolveRange(args.range, zone), args.every, zone, context.limits.buckets);
    const view = await viewAt(context, args.knownAt);
    const fleet = new Fleet(edges, { zone, role: args.role, clockMs: view.clockMs });
    for await (const run of everyShopperRun(view, { where: args.where }, fleet.days)) {
      for (const { timesheet } of run) fleet.add(timesheet);
    }
    return fleet.buckets();
  }
}
