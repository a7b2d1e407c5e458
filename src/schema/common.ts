import { Field, ObjectType } from 'type-graphql';
import { InstantScalar } from './scalars.js';

@ObjectType({ description: 'Where a page ends.' })
export class PageInfo {
  @Field(() => Boolean, { description: 'Whether more rows follow.' })
  hasNextPage!: boolean;

  @Field(() => String, { nullable: true, description: 'Give this as `after` for the next page.' })
  endCursor?: string;
}

@ObjectType({ description: 'One value of an attribute. A name with several values comes once for each.' })
export class Attribute {
  @Field(() => String, { description: 'The name.' })
  name!: string;

  @Field(() => String, { description: 'The value.' })
  value!: string;
}

@ObjectType('Interval', { description: 'A stretch of time that includes its start and leaves out its end.' })
export class IntervalType {
  @Field(() => InstantScalar, { description: 'The first instant.' })
  start!: number;

  @Field(() => InstantScalar, { description: 'The first instant after it.' })
  end!: number;
}
