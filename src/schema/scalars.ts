import 'reflect-metadata';
import { GraphQLError, GraphQLScalarType, valueFromASTUntyped, type ValueNode } from 'graphql';
import type { Mark } from '../engine/log/event.js';
import { formatMark, parseKnownAt } from '../engine/log/mark.js';
import { VALUE_READERS } from '../engine/log/values.js';
import { overLimit, Refusal } from '../engine/refusal.js';
import { parseLocalDate, parseMoment } from '../engine/time/calendar.js';
import { formatInstant, parseInstant } from '../engine/time/instant.js';
import { parseTimeZone } from '../engine/time/zone.js';

/** Milliseconds since 1970 in resolvers. */
export const InstantScalar = scalar(
  'Instant',
  'ISO 8601 with an offset or Z, such as 2026-03-29T14:05:00+02:00. Kept to the millisecond and returned in UTC.',
  parseInstant,
  formatInstant,
);

export const LocalDateScalar = scalar('LocalDate', 'A calendar date, such as 2026-03-29.', parseLocalDate);

export const MomentScalar = scalar(
  'Moment',
  "An Instant, or a LocalDate, which means the start of that day in the query's time zone.",
  parseMoment,
);

export const TimeZoneScalar = scalar('TimeZone', 'An IANA time zone, such as Europe/Rome.', parseTimeZone);

/** A `KnownAt` going in, and a `Mark` (a view is one) coming out. */
export const MarkScalar = scalar(
  'Mark',
  "A point in an organisation's log, as opaque text. An Instant is accepted too, for what had been recorded by then.",
  parseKnownAt,
  (mark: Mark) => formatMark(mark),
);

export const SafeIntScalar = scalar(
  'SafeInt',
  'A whole number between -(2^53 - 1) and 2^53 - 1.',
  VALUE_READERS.safeInt,
  (value: number) => {
    if (Number.isSafeInteger(value)) return value;
    throw overLimit('A total is too large to be exact', Number.MAX_SAFE_INTEGER);
  },
);

export const JsonScalar = scalar('JSON', 'Any JSON value.', (value) => value);

function scalar<Value>(
  name: string,
  description: string,
  parse: (value: unknown) => unknown,
  serialize: (value: Value) => unknown = (value) => value,
): GraphQLScalarType {
  return new GraphQLScalarType({
    name,
    description,
    serialize: serialize as (value: unknown) => unknown,
    parseValue: parse,
    parseLiteral(node: ValueNode, variables) {
      try {
        return parse(valueFromASTUntyped(node, variables));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new GraphQLError(error.message, { nodes: node, originalError: error });
      }
    },
  });
}
