import { ArgsType, Field, ID, InputType, Int } from 'type-graphql';
import type { KnownAt } from '../../engine/log/mark.js';
import type { Subject } from '../../engine/log/subjects.js';
import { DIMENSIONS, type Dimension, type DimensionFilter } from '../../engine/resolution/pivot/axes.js';
import {
  DEFAULT_BIN_EDGES_SECONDS,
  DEFAULT_MAX_TRANSFERS,
  type GivenRules,
} from '../../engine/resolution/pivot/rules.js';
import { AfterArgument, FirstArgument, KnownAtArgument, RangeInput, TimeZoneArgument } from '../arguments.js';
import { enumOf, SubjectEnum } from '../enums.js';

const DimensionEnum = enumOf(
  'Dimension',
  'A way to group or filter cases. Times are those of the first message.',
  DIMENSIONS,
);

@InputType('AttributeDimension', { description: 'An attribute of a key that a case mentions, to group by.' })
export class AttributeDimensionInput {
  @Field(() => SubjectEnum, { description: 'CUSTOMER, SELLER, PRODUCT, PROBLEM or AGENT.' })
  subject!: Subject;

  @Field(() => String, { description: 'The name of the attribute.' })
  name!: string;
}

@InputType('DimensionFilter', {
  description: 'A condition on one dimension. Values are written as in a group key.',
})
export class DimensionFilterInput implements DimensionFilter {
  @Field(() => DimensionEnum, { description: 'The dimension.' })
  dim!: Dimension;

  @Field(() => [String], {
    nullable: 'itemsAndList',
    description: 'Keeps these values; null stands for none.',
  })
  in?: (string | null)[];

  @Field(() => [String], {
    nullable: 'itemsAndList',
    description: 'Drops these values; null stands for none.',
  })
  notIn?: (string | null)[];
}

@InputType('ResolutionRules', {
  description: 'How cases are judged. Rules apply at query time, to all of history.',
})
export class ResolutionRulesInput implements GivenRules {
  @Field(() => Int, {
    nullable: true,
    defaultValue: DEFAULT_MAX_TRANSFERS,
    description: 'The most transfers that a case may have and still count in `oneTime`.',
  })
  maxTransfers?: number;

  @Field(() => Int, {
    nullable: true,
    description: 'An open case that has been silent this long counts as resolved.',
  })
  assumeResolvedAfterMinutes?: number;

  @Field(() => [Int], {
    nullable: true,
    description: `The rising edges between the histogram's bins; ${DEFAULT_BIN_EDGES_SECONDS.join(', ')} if left out.`,
  })
  durationBinsSeconds?: number[];
}

@ArgsType()
export class CaseSelection {
  @Field(() => RangeInput, { description: 'Takes the cases whose first message is in this range.' })
  range!: RangeInput;

  @Field(() => [DimensionFilterInput], { nullable: true, description: 'Conditions on the cases; all apply.' })
  where?: DimensionFilterInput[];

  @TimeZoneArgument() timeZone?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class ResolutionRateArgs extends CaseSelection {
  @Field(() => [DimensionEnum], {
    nullable: false,
    defaultValue: [],
    description: 'The dimensions to group by.',
  })
  dim!: Dimension[];

  @Field(() => [AttributeDimensionInput], {
    nullable: false,
    defaultValue: [],
    description: 'The attributes to group by, after `dim`.',
  })
  byAttribute!: AttributeDimensionInput[];

  @Field(() => ResolutionRulesInput, {
    nullable: true,
    description: 'What counts as resolved, and as one time.',
  })
  rules?: ResolutionRulesInput;
}

@ArgsType()
export class CasesArgs extends CaseSelection {
  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
}

@ArgsType()
export class CaseArgs {
  @Field(() => ID, { description: 'The case.' })
  id!: string;

  @KnownAtArgument() knownAt?: KnownAt;
}
