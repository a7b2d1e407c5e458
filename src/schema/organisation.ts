import { ArgsType, Field, Int, ObjectType } from 'type-graphql';
import type { GivenSettings } from '../engine/geofence/settings.js';
import type { Mark } from '../engine/log/event.js';
import { GeofenceSettingsInput } from './geofence/settings.js';
import { MarkScalar, SafeIntScalar, TimeZoneScalar } from './scalars.js';

@ObjectType({ description: 'The owner of one log. Nothing of one organisation is visible to another.' })
export class Organisation {
  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => TimeZoneScalar, { description: 'The time zone of a query that names none.' })
  timeZone!: string;

  @Field(() => Int, { description: 'How old a run an export may share, for a request that does not say.' })
  exportMaxAgeSeconds!: number;

  @Field(() => MarkScalar, { description: 'The head of its log.' })
  mark!: Mark;

  @Field(() => SafeIntScalar, {
    description: 'How many events its log holds, voids and voided ones included.',
  })
  events!: number;
}

@ArgsType()
export class UpdateOrganisationArgs {
  @Field(() => TimeZoneScalar, { nullable: true, description: 'The time zone of a query that names none.' })
  timeZone?: string;

  @Field(() => GeofenceSettingsInput, { nullable: true, description: 'Defaults for learning its fences.' })
  geofence?: GivenSettings;

  @Field(() => Int, {
    nullable: true,
    description: 'How old a run an export may share, for a request that does not say.',
  })
  exportMaxAgeSeconds?: number;
}
