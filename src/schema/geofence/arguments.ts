import { ArgsType, Field, Float, ID, Int } from 'type-graphql';
import { FAILURES, type Failure } from '../../engine/geofence/evaluation.js';
import type { GivenSettings } from '../../engine/geofence/settings.js';
import type { KnownAt } from '../../engine/log/mark.js';
import { KnownAtArgument, RangeInput } from '../arguments.js';
import { enumOf } from '../enums.js';
import { InstantScalar } from '../scalars.js';
import { GeofenceSettingsInput } from './settings.js';

export const DEFAULT_EXAMPLES = 20;

const FailureEnum = enumOf('ShipmentFailure', 'A way in which a replayed shipment can go wrong.', FAILURES);

const LearnedAtArgument = () =>
  Field(() => InstantScalar, {
    nullable: true,
    description: 'Learn from the pings up to this instant; now if left out.',
  });
const SettingsArgument = () =>
  Field(() => GeofenceSettingsInput, {
    nullable: true,
    description: "Settings in place of the organisation's.",
  });

@ArgsType()
export class PointArgs {
  @Field(() => Float, { description: 'Degrees north, from -90 to 90.' })
  latitude!: number;

  @Field(() => Float, { description: 'Degrees east, from -180 to 180.' })
  longitude!: number;
}

@ArgsType()
export class GeofenceArgs {
  @Field(() => ID, { description: 'The location.' })
  location!: string;

  @LearnedAtArgument() at?: number;
  @SettingsArgument() settings?: GivenSettings;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class GeofencesAtArgs extends PointArgs {
  @LearnedAtArgument() at?: number;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class ShipmentArgs {
  @Field(() => ID, { description: 'The shipment.' })
  id!: string;

  @LearnedAtArgument() fencesAt?: number;
  @SettingsArgument() settings?: GivenSettings;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class GeofenceEvaluationArgs {
  @Field(() => RangeInput, {
    description:
      "Replay the shipments whose first ping is in this range. Dates are in the organisation's time zone.",
  })
  range!: RangeInput;

  @Field(() => [ID], {
    nullable: true,
    description: 'Only the stops at these locations; all of them if left out.',
  })
  locations?: string[];

  @Field(() => [Float], {
    defaultValue: [500],
    description: 'The radius of each circle to compare with; at most 20 radii.',
  })
  circleMeters!: number[];

  @SettingsArgument() settings?: GivenSettings;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class SampleArgs {
  @Field(() => Int, { nullable: true, defaultValue: 2000, description: 'The most pings to return.' })
  first!: number;
}

@ArgsType()
export class FailingShipmentsArgs {
  @Field(() => Int, {
    nullable: true,
    defaultValue: DEFAULT_EXAMPLES,
    description: 'The most shipments to return.',
  })
  first!: number;

  @Field(() => FailureEnum, {
    nullable: true,
    description: 'Only those that failed in this way; either way if left out.',
  })
  failure?: Failure;
}
