import fc from 'fast-check';
import { DateTime } from 'luxon';
import {
  DAY_MS,
  EARLIEST_MS,
  formatInstant,
  LATEST_MS,
  parseInstant,
} from '../../../src/engine/time/instant.js';
import { mangled, orRefusal, RUNS } from '../../support/fuzz.js';

const instants = fc.integer({ min: EARLIEST_MS + DAY_MS, max: LATEST_MS - DAY_MS });
const written = fc
  .tuple(instants, fc.integer({ min: -14 * 60, max: 14 * 60 }))
  .map(([ms, offset]) => DateTime.fromMillis(ms).toUTC(offset).toISO());

test('an instant is written as toISOString writes it', () => {
  fc.assert(
    fc.property(instants, (ms) => formatInstant(ms) === new Date(ms).toISOString()),
    RUNS,
  );
});

test('an instant with any offset is read as Date reads it', () => {
  fc.assert(
    fc.property(written, (text) => parseInstant(text) === Date.parse(text)),
    RUNS,
  );
});

test('damaged text is refused, or read as Luxon reads it', () => {
  fc.assert(
    fc.property(mangled(written), (text) => {
      const ms = orRefusal(() => parseInstant(text));
      if (ms !== undefined)
        expect(ms).toBe(DateTime.fromISO(text.toUpperCase().replace(' ', 'T')).toMillis());
    }),
    RUNS,
  );
});

test('digits finer than a millisecond are cut, not rounded', () => {
  expect(parseInstant('1969-12-31T23:59:59.999999Z')).toBe(-1);
});

test.each([
  [
    '2026-02-30T00:00:00Z',
    '"2026-02-30T00:00:00Z" is not a date and time that exists in the years 0001 to 9999.',
  ],
  [
    '2100-02-29T00:00:00Z',
    '"2100-02-29T00:00:00Z" is not a date and time that exists in the years 0001 to 9999.',
  ],
  [
    '2026-03-02T10:00:00',
    '"2026-03-02T10:00:00" has no offset; add "Z" for UTC, or an offset such as "+02:00".',
  ],
  ['2026-03-02', '"2026-03-02" is not an instant; write it like "2026-03-29T14:05:00Z".'],
])('%s is refused', (text, message) => {
  expect(() => parseInstant(text)).toThrow(new Error(message));
});
