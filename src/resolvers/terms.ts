import { Extensions } from 'type-graphql';
import type { Scope } from '../engine/log/scopes.js';
import { resolveRange, type Range } from '../engine/time/calendar.js';

/** Who may ask a field, and what it costs. A root field without terms fails the building of the schema. */
export interface FieldTerms<Args = never> {
  /** Every scope that the caller needs. None lets any valid key in. */
  readonly scopes: readonly Scope[] | ((args: Args) => readonly Scope[]);
  /** The price before execution, where a question about one key is 1, which is the default. */
  readonly cost?: (args: Args) => number;
  /** How many objects the field can return, which multiplies the price of priced fields within it. */
  readonly rows?: (args: Args) => number;
  /** At least how many buckets a root field answers with. The limit on buckets holds for a request's total. */
  readonly buckets?: (args: Args) => number;
}

export const Terms = <Args>(terms: FieldTerms<Args>) => Extensions({ terms });

/** The length of a range for pricing, where the time zone does not matter. */
export function rangeMs(range: Range): number {
  const edge = (moment: Range['from']) => resolveRange({ from: moment, to: moment }, 'UTC').start;
  return Math.max(0, edge(range.to) - edge(range.from));
}
