import { Field, Float, Int, ObjectType } from 'type-graphql';
import { InstantScalar } from '../scalars.js';

@ObjectType({ description: "The sum of all shoppers' time within one bucket." })
export class FleetBucket {
  @Field(() => InstantScalar, { description: 'The first instant of the bucket.' })
  start!: number;

  @Field(() => InstantScalar, { description: 'The first instant after it.' })
  end!: number;

  @Field(() => Int, { description: 'How many shoppers worked at all within the bucket.' })
  shoppersWorking!: number;

  @Field(() => Float, {
    description: 'Worked time, in which the overlapping orders of one shopper count once.',
  })
  workedMinutes!: number;

  @Field(() => Float, { description: 'Available time, found for each shopper day by day.' })
  availableMinutes!: number;

  @Field(() => Float, { description: 'The part of the available time that came from shifts.' })
  shiftMinutes!: number;

  @Field(() => Float, {
    nullable: true,
    description: 'Worked over available time; null when nothing is available.',
  })
  saturation!: number | null;
}
