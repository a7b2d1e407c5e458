import { ArgsType, Field, ID } from 'type-graphql';
import type { KnownAt } from '../../engine/log/mark.js';
import type { Granularity } from '../../engine/time/buckets.js';
import type { LocalDate } from '../../engine/time/calendar.js';
import {
  AfterArgument,
  AttributeFilterInput,
  EveryArgument,
  FirstArgument,
  KnownAtArgument,
  RangeArgument,
  type RangeInput,
  TimeZoneArgument,
} from '../arguments.js';
import { LocalDateScalar } from '../scalars.js';

const DateArgument = () => Field(() => LocalDateScalar, { description: 'The local day.' });
const RoleArgument = () =>
  Field(() => String, {
    nullable: true,
    description: "Count only this role's orders, and the shifts of this role or of none.",
  });
const WhereArgument = () =>
  Field(() => [AttributeFilterInput], {
    nullable: true,
    description: "Conditions on a shopper's attributes; all apply.",
  });

@ArgsType()
export class SaturationArgs {
  @Field(() => ID, { description: 'The shopper.' })
  shopper!: string;

  @DateArgument() date!: LocalDate;
  @TimeZoneArgument() timeZone?: string;
  @RoleArgument() role?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class SaturationsArgs {
  @DateArgument() date!: LocalDate;

  @Field(() => [ID], {
    nullable: true,
    description: 'The shoppers to list, busy or not. Left out, all with work or a shift that day.',
  })
  shoppers?: string[];

  @WhereArgument() where?: AttributeFilterInput[];
  @TimeZoneArgument() timeZone?: string;
  @RoleArgument() role?: string;
  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class FleetSaturationArgs {
  @RangeArgument() range!: RangeInput;

  @EveryArgument() every!: Granularity;

  @WhereArgument() where?: AttributeFilterInput[];
  @TimeZoneArgument() timeZone?: string;
  @RoleArgument() role?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}
