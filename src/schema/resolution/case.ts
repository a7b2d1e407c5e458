import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import { ROUTES, STATUSES } from '../../engine/resolution/case.js';
import { PageInfo } from '../common.js';
import { enumOf } from '../enums.js';
import { Event } from '../log.js';
import { InstantScalar } from '../scalars.js';

const StatusEnum = enumOf(
  'CaseStatus',
  "The outcome on a case's last message, or OPEN if it has none.",
  STATUSES,
);
const RouteEnum = enumOf(
  'Route',
  'Who handled a case. BACK_AND_FORTH is two or more changes of handler.',
  ROUTES,
);

@ObjectType({ description: 'A support case: its messages from every stream, in time order.' })
export class Case {
  @Field(() => ID, { description: 'The case.' })
  id!: string;

  @Field(() => InstantScalar, { description: 'The time of the first message.' })
  start!: number;

  @Field(() => InstantScalar, { description: 'The time of the last message.' })
  end!: number;

  @Field(() => StatusEnum, { description: 'Where the case stands.' })
  status!: (typeof STATUSES)[number];

  @Field(() => RouteEnum, { description: 'Who handled it, up to the message that closed it.' })
  route!: (typeof ROUTES)[number];

  @Field(() => Int, {
    description: 'How many messages changed handler or channel, up to the one that closed it.',
  })
  transfers!: number;

  @Field(() => Boolean, { description: 'Whether a RESOLVED message is followed by one that is not.' })
  reopened!: boolean;

  @Field(() => Float, {
    nullable: true,
    description: 'From the first message to the closing one; null unless resolved.',
  })
  durationSeconds!: number | null;

  @Field(() => String, {
    nullable: true,
    description: "The last region given, else the customer's `region`.",
  })
  region!: string | null;

  @Field(() => String, { nullable: true, description: "The last one given, else the product's `category`." })
  productCategory!: string | null;

  @Field(() => String, { nullable: true, description: "The last one given, else the problem's `category`." })
  problemCategory!: string | null;

  @Field(() => String, { nullable: true, description: 'The first channel given.' })
  channel!: string | null;

  @Field(() => ID, { nullable: true, description: 'The last agent given.' })
  agent!: string | null;

  @Field(() => ID, { nullable: true, description: 'The last seller given.' })
  seller!: string | null;

  @Field(() => [Event], {
    description: 'The messages that are not voided, in time order. Needs EVENTS_READ.',
  })
  messages!: Event[];
}

@ObjectType({ description: 'A page of cases, in order of start and then of id.' })
export class CasePage {
  @Field(() => [Case], { description: 'The cases.' })
  nodes!: Case[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;

  @Field(() => Int, { description: 'How many cases are in the range and pass the filters, on all pages.' })
  totalCount!: number;
}
