import { ArgsType, Field, ID, Int, ObjectType } from 'type-graphql';
import type { EventInput } from '../engine/log/event-input.js';
import type { Mark } from '../engine/log/event.js';
import type { KnownAt } from '../engine/log/mark.js';
import type { Subject } from '../engine/log/subjects.js';
import { AfterArgument, FirstArgument, KnownAtArgument, RangeInput } from './arguments.js';
import { PageInfo } from './common.js';
import { SubjectEnum } from './enums.js';
import { EventInputType } from './event-input.js';
import { InstantScalar, JsonScalar, MarkScalar } from './scalars.js';

@ObjectType({ description: 'The proof that a batch of events is durable.' })
export class Receipt {
  @Field(() => Int, { description: 'How many events were new.' })
  recorded!: number;

  @Field(() => Int, { description: 'How many repeated an earlier event, and were not stored again.' })
  duplicates!: number;

  @Field(() => MarkScalar, { description: 'The log just after this batch.' })
  mark!: Mark;
}

@ObjectType({ description: 'An event in the log.' })
export class Event {
  @Field(() => ID, { description: 'The id that its sender gave it.' })
  id!: string;

  @Field(() => String, { description: 'A field name of `EventInput`, such as stockMove.' })
  kind!: string;

  @Field(() => InstantScalar, {
    nullable: true,
    description: "Its own time, if it has one. A void has its target's.",
  })
  at!: number | null;

  @Field(() => InstantScalar, { description: 'When it entered the log.' })
  recordedAt!: number;

  @Field(() => MarkScalar, { description: 'The log just after this event.' })
  mark!: Mark;

  @Field(() => Boolean, { description: "Whether a void had withdrawn it by the query's mark." })
  voided!: boolean;

  @Field(() => JsonScalar, { description: 'Its fields, with times in UTC and defaults filled in.' })
  body!: unknown;
}

@ObjectType({ description: 'A page of events, in log order.' })
export class EventPage {
  @Field(() => [Event], { description: 'The events.' })
  nodes!: Event[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;
}

@ObjectType({ description: 'A page of keys, in order of their bytes.' })
export class KeyPage {
  @Field(() => [ID], { description: 'The keys.' })
  nodes!: string[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;
}

@ArgsType()
export class RecordArgs {
  @Field(() => [EventInputType], { description: 'The events, in any order of time.' })
  events!: EventInput[];
}

@ArgsType()
class SubjectArgs {
  @Field(() => SubjectEnum, {
    nullable: true,
    description: 'Only events whose own key is of this subject. Left out, all that the API key may read.',
  })
  subject?: Subject;
}

@ArgsType()
export class EventsArgs extends SubjectArgs {
  @Field(() => ID, { nullable: true, description: 'Only the events of this key, and their voids.' })
  key?: string;

  @Field(() => RangeInput, { nullable: true, description: 'Only events whose own time is in this range.' })
  range?: RangeInput;

  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class EventRecordedArgs extends SubjectArgs {
  @Field(() => MarkScalar, {
    nullable: true,
    description: 'The mark of the last event seen; now if left out.',
  })
  after?: KnownAt;
}

@ArgsType()
export class KeysArgs {
  @Field(() => SubjectEnum, { description: 'What to list the keys of.' })
  subject!: Subject;

  @Field(() => String, { nullable: true, description: 'Only keys that begin with exactly this text.' })
  startsWith?: string;

  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
}
