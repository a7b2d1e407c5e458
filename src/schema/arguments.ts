import { Field, InputType, Int } from 'type-graphql';
import type { AttributeFilter } from '../engine/log/attributes.js';
import type { Moment, Range } from '../engine/time/calendar.js';
import { GranularityEnum } from './enums.js';
import { MarkScalar, MomentScalar, TimeZoneScalar } from './scalars.js';

export const DEFAULT_PAGE_SIZE = 100;

/** Arguments that mean the same on every field, for the properties of an `@ArgsType`. */
export const KnownAtArgument = (): PropertyDecorator =>
  Field(() => MarkScalar, {
    nullable: true,
    description: 'Answer from what had been recorded by this mark or instant, with the clock set to then.',
  });

export const TimeZoneArgument = (): PropertyDecorator =>
  Field(() => TimeZoneScalar, { nullable: true, description: "The organisation's time zone if left out." });

export const RangeArgument = (): PropertyDecorator =>
  Field(() => RangeInput, { description: 'The time to cover.' });

export const EveryArgument = (): PropertyDecorator =>
  Field(() => GranularityEnum, {
    nullable: true,
    defaultValue: 'HOUR',
    description: 'The length of a bucket.',
  });

export const FirstArgument = (): PropertyDecorator =>
  Field(() => Int, {
    nullable: true,
    defaultValue: DEFAULT_PAGE_SIZE,
    description: 'The most rows in the page.',
  });

export const AfterArgument = (): PropertyDecorator =>
  Field(() => String, {
    nullable: true,
    description: 'The `endCursor` of the previous page. Later pages keep the mark and clock of the first.',
  });

@InputType('Range', { description: 'A stretch of time that includes its start and leaves out its end.' })
export class RangeInput implements Range {
  @Field(() => MomentScalar, { description: 'The first instant of the range.' })
  from!: Moment;

  @Field(() => MomentScalar, { description: 'The first instant after the range.' })
  to!: Moment;
}

@InputType('AttributeFilter', { description: 'A condition on one attribute. All its parts must hold.' })
export class AttributeFilterInput implements AttributeFilter {
  @Field(() => String, { description: 'The name of the attribute.' })
  name!: string;

  @Field(() => [String], { nullable: true, description: 'At least one of its values is listed.' })
  in?: string[];

  @Field(() => [String], { nullable: true, description: 'None of its values is listed, or it has none.' })
  notIn?: string[];

  @Field(() => Boolean, { nullable: true, description: 'Whether the key has the attribute at all.' })
  exists?: boolean;
}
