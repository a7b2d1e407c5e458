import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import { FENCE_STATUSES } from '../../engine/geofence/fence.js';
import { Attribute } from '../common.js';
import { enumOf } from '../enums.js';
import { JsonScalar } from '../scalars.js';

const FenceStatusEnum = enumOf(
  'FenceStatus',
  'Where a fence came from, or why there is none.',
  FENCE_STATUSES,
);

@ObjectType({ description: 'A place on the globe.' })
export class Point {
  @Field(() => Float, { description: 'Degrees north.' })
  latitude!: number;

  @Field(() => Float, { description: 'Degrees east.' })
  longitude!: number;
}

@ObjectType({ description: 'One of the pings that a fence was learned from.' })
export class SamplePing extends Point {
  @Field(() => Int, { nullable: true, description: 'Its index in `clusters`; null when it is in none.' })
  cluster!: number | null;
}

@ObjectType({ description: 'A dense group of slow pings.' })
export class Cluster {
  @Field(() => Int, { description: 'Its pings.' })
  pings!: number;

  @Field(() => Int, { description: 'Those with at least `minPoints` pings within `epsMeters`.' })
  corePings!: number;

  @Field(() => Int, { description: 'The distinct shipments that its pings came from.' })
  shipments!: number;

  @Field(() => Point, { description: 'The mean of its pings.' })
  center!: Point;

  @Field(() => Boolean, { description: 'Whether it is part of the fence.' })
  used!: boolean;
}

@ObjectType({ description: 'What a fence was learned from, or what was not enough to learn one.' })
export class FenceEvidence {
  @Field(() => Float, { description: 'The search radius, once shrunk for the nearest other location.' })
  searchRadiusMeters!: number;

  @Field(() => Int, { description: 'The distinct shipments that the pings came from.' })
  shipments!: number;

  @Field(() => Int, { description: 'The slow pings within the search radius and the lookback.' })
  pings!: number;

  @Field(() => Int, {
    description: 'The pings that clustering left out; 0 when there were too few to cluster.',
  })
  noise!: number;

  @Field(() => [Cluster], { description: 'Every cluster, largest first.' })
  clusters!: Cluster[];
}

@ObjectType({ description: 'The area that counts as being at a location.' })
export class Geofence {
  @Field(() => ID, { description: 'The location.' })
  location!: string;

  @Field(() => String, { nullable: true, description: "The location's name, if it has one." })
  name!: string | null;

  @Field(() => FenceStatusEnum, { description: 'There is a fence only when this is LEARNED or DRAWN.' })
  status!: string;

  @Field(() => Point, { nullable: true, description: 'The recorded address; null for an unknown location.' })
  address!: Point | null;

  @Field(() => JsonScalar, {
    nullable: true,
    description: 'A GeoJSON Polygon or MultiPolygon (RFC 7946); null with no fence.',
  })
  geometry!: object | null;

  @Field(() => Point, { nullable: true, description: 'The centroid; null with no fence.' })
  center!: Point | null;

  @Field(() => Float, { nullable: true, description: 'The area; null with no fence.' })
  areaSquareMeters!: number | null;

  @Field(() => Float, {
    nullable: true,
    description: 'How far the centre is from the address; null with no fence.',
  })
  offsetMeters!: number | null;

  @Field(() => FenceEvidence, {
    nullable: true,
    description: 'Null for a drawn fence and for an unknown location.',
  })
  evidence!: FenceEvidence | null;

  @Field(() => JsonScalar, { description: 'The value of every setting for this answer.' })
  settings!: object;

  @Field(() => [Attribute], { description: "The location's attributes, by name." })
  attributes!: Attribute[];
}
