import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import { AVAILABILITY_SOURCES, type AvailabilitySource } from '../../engine/saturation/period.js';
import type { LocalDate } from '../../engine/time/calendar.js';
import { Attribute, IntervalType, PageInfo } from '../common.js';
import { enumOf } from '../enums.js';
import { InstantScalar, LocalDateScalar, TimeZoneScalar } from '../scalars.js';

const AvailabilitySourceEnum = enumOf(
  'AvailabilitySource',
  "What a day's available time is: its SHIFTS, or with none, its ACTIVE_HOURS, the clock hours with any work.",
  AVAILABILITY_SOURCES,
);

const WorkedMinutes = () => Field(() => Float, { description: 'The time covered by at least one order.' });
const BatchedMinutes = () =>
  Field(() => Float, { description: 'The part of the worked time covered by two or more orders.' });

@ObjectType({ description: "One hour of the local clock in a shopper's day." })
export class SaturationHour {
  @Field(() => Int, {
    description: 'The number on the clock, 0 to 23. It comes twice when the clocks go back.',
  })
  hour!: number;

  @Field(() => InstantScalar, { description: 'The first instant of the hour.' })
  start!: number;

  @Field(() => InstantScalar, { description: 'The first instant after it.' })
  end!: number;

  @WorkedMinutes() workedMinutes!: number;
  @BatchedMinutes() batchedMinutes!: number;

  @Field(() => Float, { description: 'The time covered by at least one shift.' })
  shiftMinutes!: number;

  @Field(() => Float, { description: 'Worked time over the length of the hour, from 0 to 1.' })
  saturation!: number;
}

@ObjectType({ description: 'An order as recorded, not clipped to the day.' })
export class Order {
  @Field(() => ID, { description: 'The order.' })
  order!: string;

  @Field(() => InstantScalar, { description: 'When work began.' })
  start!: number;

  @Field(() => InstantScalar, {
    nullable: true,
    description: 'When work ended; null while the order is open.',
  })
  end!: number | null;

  @Field(() => String, { nullable: true, description: 'The kind of work, if one was given.' })
  role!: string | null;
}

@ObjectType({ description: 'How busy one shopper was on one local day.' })
export class Saturation {
  @Field(() => ID, { description: 'The shopper.' })
  shopper!: string;

  @Field(() => LocalDateScalar, { description: 'The day.' })
  date!: LocalDate;

  @Field(() => TimeZoneScalar, { description: 'The time zone of the day and its hours.' })
  timeZone!: string;

  @Field(() => Boolean, { description: 'Whether any event names this shopper, whatever its time.' })
  known!: boolean;

  @WorkedMinutes() workedMinutes!: number;
  @BatchedMinutes() batchedMinutes!: number;

  @Field(() => Float, { description: "The day's shifts, or with none, the clock hours with any work." })
  availableMinutes!: number;

  @Field(() => AvailabilitySourceEnum, { description: 'Which of the two `availableMinutes` is.' })
  availableFrom!: AvailabilitySource;

  @Field(() => Float, {
    nullable: true,
    description:
      'Worked over available time. Work outside shifts can take it past 1. Null when nothing is available.',
  })
  saturation!: number | null;

  @Field(() => Boolean, {
    description: 'Whether an order with no end touches the day. It counts up to now, for at most 12 hours.',
  })
  provisional!: boolean;

  @Field(() => [SaturationHour], { description: 'The hours with any work or shift, in time order.' })
  hours!: SaturationHour[];

  @Field(() => [Order], { description: 'The orders that touch the day, by start.' })
  orders!: Order[];

  @Field(() => [IntervalType], { description: 'The shifts that touch the day, as recorded, by start.' })
  shifts!: IntervalType[];

  @Field(() => [Attribute], { description: "The shopper's attributes, by name." })
  attributes!: Attribute[];
}

@ObjectType({ description: "A page of shoppers' days, in shopper order." })
export class SaturationPage {
  @Field(() => [Saturation], { description: "Each shopper's day." })
  nodes!: Saturation[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;

  @Field(() => Int, { description: 'How many shoppers there are on all pages.' })
  totalCount!: number;
}
