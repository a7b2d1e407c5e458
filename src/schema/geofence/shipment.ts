import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import { Attribute } from '../common.js';
import { InstantScalar } from '../scalars.js';
import { Geofence } from './fence.js';

@ObjectType({ description: 'A scheduled stop, and the visit that served it.' })
export class Stop {
  @Field(() => Int, { description: 'Its place in the schedule.' })
  sequence!: number;

  @Field(() => ID, { description: 'The location.' })
  location!: string;

  @Field(() => Boolean, { description: 'Whether the shipment has stayed there for `minDwellSeconds`.' })
  visited!: boolean;

  @Field(() => InstantScalar, { nullable: true, description: "The visit's first ping." })
  arrivedAt!: number | null;

  @Field(() => InstantScalar, { nullable: true, description: "The visit's last ping so far." })
  departedAt!: number | null;

  @Field(() => Geofence, { description: 'The fence used. With none, a circle round the address was.' })
  geofence!: Geofence;
}

@ObjectType({ description: "A shipment's schedule, checked against its pings." })
export class Shipment {
  @Field(() => ID, { description: 'The shipment.' })
  id!: string;

  @Field(() => Boolean, {
    description: 'Whether it reached a stop before a visited one that is earlier in sequence.',
  })
  outOfOrder!: boolean;

  @Field(() => [Stop], { description: 'Its stops, in sequence.' })
  stops!: Stop[];

  @Field(() => [Attribute], { description: "The shipment's attributes, by name." })
  attributes!: Attribute[];
}

@ObjectType({ description: 'How well fences, or circles of one size, detected the scheduled stops.' })
export class FenceScore {
  @Field(() => Float, { nullable: true, description: "The circles' radius; null for the fences." })
  circleMeters!: number | null;

  @Field(() => Int, { description: 'The stops at which a visit was detected.' })
  visitedStops!: number;

  @Field(() => Float, {
    nullable: true,
    description: 'Visited stops over scheduled stops; null with no stops.',
  })
  stopRecall!: number | null;

  @Field(() => Int, { description: 'The shipments whose visits ran against their sequence.' })
  outOfOrderShipments!: number;

  @Field(() => Float, {
    nullable: true,
    description: 'The mean area used, over the stops at known locations.',
  })
  meanAreaSquareMeters!: number | null;
}

@ObjectType({ description: 'Shipments replayed against fences learned before them, and against circles.' })
export class GeofenceEvaluation {
  @Field(() => Int, { description: 'The shipments replayed.' })
  shipments!: number;

  @Field(() => Int, { description: 'Their scheduled stops.' })
  stops!: number;

  @Field(() => Int, { description: 'The stops whose location had a learned or drawn fence.' })
  fencedStops!: number;

  @Field(() => FenceScore, { description: 'The fences, with the fallback circle where there was none.' })
  learned!: FenceScore;

  @Field(() => [FenceScore], { description: 'Circles round the addresses, for each radius asked for.' })
  circles!: FenceScore[];
}
