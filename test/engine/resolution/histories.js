import fc from 'fast-check';
import { DIMENSIONS } from '../../../src/engine/resolution/pivot/axes.js';

const MINUTE = 60_000;
/** Rome's clocks go back an hour after this, and a week and a month end soon after. */
export const ORIGIN = Date.parse('2024-10-27T00:00:00Z');

const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values);
const instant = fc
  .tuple(fc.constantFrom(-1500, -1, 0, 30, 59, 60, 90, 1400, 1440, 7200), fc.constantFrom(0, 0, 1, 60_000))
  .map(([minutes, ms]) => ORIGIN + minutes * MINUTE + ms);
const subject = fc.constantFrom('CUSTOMER', 'CUSTOMER', 'PRODUCT', 'PROBLEM', 'SELLER', 'AGENT');
const name = fc.constantFrom('region', 'category');

const message = (cases) =>
  fc.record({
    case: fc.integer({ min: 1, max: cases }).map((nth) => `c${nth}`),
    at: instant,
    handler: fc.constantFrom('ROBOT', 'HUMAN'),
    outcome: maybe('RESOLVED', 'RESOLVED', 'ABANDONED'),
    channel: maybe('chat', 'phone'),
    region: maybe(undefined, undefined, 'north'),
    productCategory: maybe(undefined, 'south'),
    problemCategory: maybe(undefined, 'south'),
    ...Object.fromEntries(
      ['agent', 'customer', 'seller', 'product', 'problem'].map((key) => [key, maybe('a', 'b', 'c')]),
    ),
  });

const describe = fc.record({
  subject,
  key: fc.constantFrom('a', 'b', 'd'),
  attributes: fc.array(fc.record({ name, value: fc.constantFrom('north', 'south', 'east', null) }), {
    maxLength: 3,
  }),
});

/** Messages, descriptions and voids (of earlier or later events) in any order of time. */
export const logs = (length) =>
  fc
    .constantFrom(1, 4, length)
    .chain((cases) =>
      fc.array(
        fc.oneof(
          { weight: 6, arbitrary: fc.record({ message: message(cases) }) },
          { weight: 3, arbitrary: fc.record({ describe }) },
          {
            weight: 1,
            arbitrary: fc.record({ void: fc.record({ event: fc.nat(length).map((nth) => `e${nth}`) }) }),
          },
        ),
        { minLength: 1, maxLength: length, size: 'max' },
      ),
    )
    .map((events) => events.map((event, nth) => ({ id: `e${nth}`, ...event })));

const filter = fc.oneof(
  fc.record({
    dim: fc.constantFrom('REGION', 'PRODUCT_CATEGORY', 'CHANNEL', 'AGENT'),
    in: maybe(['north', 'chat', 'a', null], ['south', 'b']),
    notIn: maybe([null], ['north', 'phone']),
  }),
  fc.constantFrom({ dim: 'ROUTE', notIn: ['ROBOT_ONLY'] }, { dim: 'DAY', in: ['2024-10-27'] }),
);

export const queries = fc.record({
  dim: fc.array(fc.constantFrom('REGION', 'REGION', ...DIMENSIONS), { maxLength: 3 }),
  byAttribute: fc.array(fc.record({ subject, name }), { maxLength: 1 }),
  where: fc.array(filter, { maxLength: 1 }),
  timeZone: fc.constantFrom('UTC', 'Europe/Rome', 'Asia/Kathmandu'),
  range: fc
    .oneof(fc.constant([ORIGIN - 1e10, ORIGIN + 1e10]), fc.tuple(instant, instant))
    .map((ends) => ({ start: Math.min(...ends), end: Math.max(...ends) })),
  rules: fc.record({
    maxTransfers: maybe(0, 2),
    assumeResolvedAfterMinutes: maybe(0, 60),
    durationBinsSeconds: maybe([], [1, 1800, 3600]),
  }),
});
