import { Field, Float, Int, ObjectType } from 'type-graphql';

const Count = (description: string) => Field(() => Int, { description });
const Figure = (description: string) => Field(() => Float, { nullable: true, description });

@ObjectType({ description: 'The resolved cases whose duration lies between two edges.' })
export class DurationBin {
  @Count('The lower edge, which the bin includes.')
  fromSeconds!: number;

  @Field(() => Int, {
    nullable: true,
    description: 'The upper edge, which it leaves out; null for the last bin.',
  })
  toSeconds!: number | null;

  @Count('How many cases.')
  cases!: number;
}

@ObjectType({
  description: 'How long resolved cases took, from the first message to the one that closed them.',
})
export class ResolutionDuration {
  @Figure('The mean; null with no resolved case.')
  meanSeconds!: number | null;

  @Figure('The exact median, by nearest rank; null with no resolved case.')
  medianSeconds!: number | null;

  @Figure('The exact 90th percentile, by nearest rank; null with no resolved case.')
  p90Seconds!: number | null;

  @Field(() => [DurationBin], { description: 'Every bin from 0 up, empty ones included.' })
  histogram!: DurationBin[];
}

@ObjectType({ description: 'What became of a group of cases.' })
export class ResolutionGroup {
  @Field(() => [String], {
    nullable: 'items',
    description: "The group's value on each `dim` and then on each `byAttribute`, with null for no value.",
  })
  key!: (string | null)[];

  @Count('How many cases: always `resolved` + `abandoned` + `open`.')
  cases!: number;

  @Count('The cases whose last message says RESOLVED, and those in `assumedResolved`.')
  resolved!: number;

  @Count('The cases with no outcome that have been silent for `assumeResolvedAfterMinutes`.')
  assumedResolved!: number;

  @Count('The cases whose last message says ABANDONED.')
  abandoned!: number;

  @Count('The cases that are neither resolved nor abandoned.')
  open!: number;

  @Count('The cases in which a RESOLVED message is followed by one that is not.')
  reopened!: number;

  @Count('The resolved cases that were never reopened and had at most `maxTransfers` transfers.')
  oneTime!: number;

  @Count('The cases that passed from a robot to a person at least once.')
  robotToHuman!: number;

  @Count('The cases that passed from a person to a robot at least once.')
  humanToRobot!: number;

  @Figure('`resolved` over `cases`; null with no case.')
  rate!: number | null;

  @Figure('`oneTime` over `cases`; null with no case.')
  oneTimeRate!: number | null;

  @Field(() => ResolutionDuration, { description: 'How long the resolved cases took.' })
  duration!: ResolutionDuration;
}

@ObjectType({ description: 'Cases counted in groups.' })
export class ResolutionReport {
  @Field(() => ResolutionGroup, { description: 'All the cases together, with an empty key.' })
  total!: ResolutionGroup;

  @Field(() => [ResolutionGroup], {
    description: 'Each group that has a case, sorted by key with nulls last.',
  })
  groups!: ResolutionGroup[];
}
