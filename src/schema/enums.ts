import 'reflect-metadata';
import { registerEnumType } from 'type-graphql';
import { CHOICES } from '../engine/log/values.js';
import { GRANULARITIES } from '../engine/time/buckets.js';

/** Declares a GraphQL enum whose values are their own names. */
export function enumOf<Name extends string>(name: string, description: string, values: readonly Name[]) {
  const members = Object.fromEntries(values.map((value) => [value, value])) as Record<Name, Name>;
  registerEnumType(members, { name, description });
  return members;
}

export const GranularityEnum = enumOf(
  'Granularity',
  'The length of a bucket. Buckets follow the local clock, and weeks start on Monday.',
  GRANULARITIES,
);
export const SubjectEnum = enumOf('Subject', 'What a key is the key of.', CHOICES.subject);
export const HandlerEnum = enumOf('Handler', 'Who was handling a case.', CHOICES.handler);
export const OutcomeEnum = enumOf('Outcome', 'How a message closed a case.', CHOICES.outcome);
