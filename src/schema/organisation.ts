import { Field, ObjectType } from 'type-graphql';
import type { Mark } from '../engine/log/event.js';
import { MarkScalar, SafeIntScalar, TimeZoneScalar } from './scalars.js';

@ObjectType({ description: 'The owner of one log. Nothing of one organisation is visible to another.' })
export class Organisation {
  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => TimeZoneScalar, { description: 'The time zone of a query that names none.' })
  timeZone!: string;

  @Field(() => MarkScalar, { description: 'The head of its log.' })
  mark!: Mark;

  @Field(() => SafeIntScalar, {
    description: 'How many events its log holds, voids and voided ones included.',
  })
  events!: number;
}
