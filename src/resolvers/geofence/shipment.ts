import { Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql';
import type { Score } from '../../engine/geofence/evaluation.js';
import { checkSetting, settingsInEffect } from '../../engine/geofence/settings.js';
import { SHIPMENT } from '../../engine/geofence/shipment.js';
import { overLimit } from '../../engine/refusal.js';
import { resolveRange } from '../../engine/time/calendar.js';
import { DAY_MS } from '../../engine/time/instant.js';
import { addFences } from '../../loaders/geofence/fences.js';
import { evaluate, replay } from '../../loaders/geofence/replay.js';
import type { View } from '../../loaders/view.js';
import {
  DEFAULT_EXAMPLES,
  FailingShipmentsArgs,
  GeofenceEvaluationArgs,
  ShipmentArgs,
} from '../../schema/geofence/arguments.js';
import { FenceScore, GeofenceEvaluation, Shipment } from '../../schema/geofence/shipment.js';
import { viewAt, type Context } from '../context.js';
import { rangeMs, Terms } from '../terms.js';
import { FenceAnswer, questionOf } from './fence-answer.js';

const MOST_CIRCLES = 20;
const MOST_PRICED_DAYS = 366;

@Resolver(() => Shipment)
export class ShipmentResolver {
  @Query(() => Shipment, {
    nullable: true,
    description: "A shipment's arrivals and departures; null when it has no stop and no ping.",
  })
  @Terms({ scopes: ['GEOFENCE_READ'] })
  async shipment(@Args(() => ShipmentArgs) args: ShipmentArgs, @Ctx() context: Context) {
    const view = await viewAt(context, args.knownAt);
    const question = questionOf(view, args.fencesAt, args.settings);
    const shipment = await view.state(SHIPMENT, args.id);
    if (shipment.stops.length === 0 && shipment.times.length === 0) return null;
    const fences = await addFences(
      view,
      new Map(),
      shipment.stops.map(({ location }) => location),
      question,
    );
    const { stops, outOfOrder } = replay(shipment, fences, question.settings);
    return {
      view,
      id: args.id,
      outOfOrder,
      stops: stops.map((stop) =>
        Object.assign(stop, { geofence: new FenceAnswer(view, question, stop.fence) }),
      ),
    };
  }

  @FieldResolver()
  attributes(@Root() { view, id }: { view: View; id: string }) {
    return view.attributes('SHIPMENT', id);
  }
}

@Resolver(() => FenceScore)
export class EvaluationResolver {
  @Query(() => GeofenceEvaluation, {
    description: 'Replays the shipments of a range against fences learned before it, and against circles.',
  })
  @Terms<GeofenceEvaluationArgs>({
    scopes: ['GEOFENCE_READ'],
    cost: ({ range, circleMeters }) =>
      Math.min(MOST_PRICED_DAYS, Math.ceil(rangeMs(range) / DAY_MS)) * (1 + circleMeters.length),
  })
  async geofenceEvaluation(
    @Args(() => GeofenceEvaluationArgs) args: GeofenceEvaluationArgs,
    @Ctx() context: Context,
  ) {
    const { locations, circleMeters } = args;
    if (circleMeters.length > MOST_CIRCLES)
      throw overLimit(`circleMeters: it lists ${circleMeters.length} radii`, MOST_CIRCLES);
    for (const meters of circleMeters) checkSetting('fallbackRadiusMeters', meters, 'circleMeters');
    const view = await viewAt(context, args.knownAt);
    const range = resolveRange(args.range, view.settings.timeZone);
    const settings = settingsInEffect(view.settings.geofence, args.settings);
    const mostExamples = Math.max(context.limits.keys, DEFAULT_EXAMPLES);
    return evaluate(view, { range, locations, circleMeters, settings, mostExamples });
  }

  @FieldResolver(() => [ID], {
    description: 'Shipments with a missed stop or out of order, in order of key.',
  })
  failingShipments(
    @Root() score: Score,
    @Args(() => FailingShipmentsArgs) { first, failure }: FailingShipmentsArgs,
  ) {
    return score.failing(first, failure);
  }
}
