import fc from 'fast-check';
import { DateTime } from 'luxon';
import { bucketEdges, bucketStart, clockHourAt, timeKey } from '../../../src/engine/time/buckets.js';
import {
  dayOf,
  instantOfWallClock,
  localDateAt,
  parseLocalDate,
  parseMoment,
  resolveRange,
} from '../../../src/engine/time/calendar.js';
import { parseTimeZone } from '../../../src/engine/time/zone.js';

const HOUR = 3_600_000;
const ms = Date.parse;

const ODD_DAYS = [
  ['Europe/Rome', '2024-03-31', '2024-03-30T23:00Z', 23],
  ['Europe/Rome', '2024-10-27', '2024-10-26T22:00Z', 25],
  ['Australia/Lord_Howe', '2024-10-06', '2024-10-05T13:30Z', 23.5],
  ['Australia/Lord_Howe', '2024-04-07', '2024-04-06T13:00Z', 24.5],
  ['America/Santiago', '2024-09-08', '2024-09-08T04:00Z', 23],
  ['America/Santiago', '2024-04-06', '2024-04-06T03:00Z', 25],
  ['America/Havana', '2024-11-03', '2024-11-03T04:00Z', 25],
  ['Asia/Kathmandu', '2024-06-01', '2024-05-31T18:15Z', 24],
  ['Pacific/Apia', '2011-12-30', '2011-12-30T10:00Z', 0],
  ['UTC', '1969-12-31', '1969-12-31T00:00Z', 24],
];

describe('days', () => {
  test.each(ODD_DAYS)('in %s, %s starts at %s and lasts %d hours', (zone, date, start, hours) => {
    expect(dayOf(date, zone)).toEqual({ start: ms(start), end: ms(start) + hours * HOUR });
  });

  test('a day that has begun goes on when the clocks fall back into yesterday', () => {
    expect(localDateAt(ms('2006-10-28T23:30-03:30'), 'America/St_Johns')).toBe('2006-10-29');
  });

  test.each(['0001-01-01', '9999-12-31'])('%s has a day in the zones furthest from UTC', (date) => {
    for (const zone of ['Pacific/Kiritimati', 'Etc/GMT+12']) {
      const { start, end } = dayOf(date, zone);
      expect([end - start, localDateAt(start, zone)]).toEqual([24 * HOUR, date]);
    }
  });
});

describe('readings of a wall clock', () => {
  test.each([
    ['2024-03-31T01:59Z', '2024-03-31T01:59+01:00', false, false],
    ['2024-03-31T02:30Z', '2024-03-31T03:30+02:00', true, false],
    ['2024-03-31T03:00Z', '2024-03-31T03:00+02:00', false, false],
    ['2024-10-27T02:30Z', '2024-10-27T02:30+02:00', false, true],
    ['2024-10-27T03:00Z', '2024-10-27T03:00+01:00', false, false],
  ])('%s in Rome is %s', (wall, instant, skipped, repeated) => {
    expect(instantOfWallClock(ms(wall), 'Europe/Rome')).toEqual({ ms: ms(instant), skipped, repeated });
  });
});

describe('buckets', () => {
  const keysOf = (interval, every, zone) =>
    bucketEdges(interval, every, zone)
      .slice(0, -1)
      .map((edge) => timeKey(edge, every, zone).slice(-11));

  test.each([
    ['Europe/Rome', '2024-10-27', ['01:00+02:00', '02:00+02:00', '02:00+01:00']],
    ['Australia/Lord_Howe', '2024-10-06', ['01:00+10:30', '02:30+11:00', '03:00+11:00']],
    ['Australia/Lord_Howe', '2024-04-07', ['01:00+11:00', '01:30+10:30', '02:00+10:30']],
    ['America/Santiago', '2024-09-08', ['02:00-03:00', '03:00-03:00', '04:00-03:00']],
  ])('hours follow the clock in %s on %s', (zone, date, keys) => {
    expect(keysOf(dayOf(date, zone), 'HOUR', zone).slice(1, 4)).toEqual(keys);
  });

  test('the first and last are clipped, and an empty range has none', () => {
    const [start, end] = [ms('2024-01-31T12:00Z'), ms('2024-03-02T00:00Z')];
    expect(bucketEdges({ start, end }, 'MONTH', 'UTC')).toEqual([
      start,
      ms('2024-02-01'),
      ms('2024-03-01'),
      end,
    ]);
    expect(bucketEdges({ start, end: start }, 'DAY', 'UTC')).toEqual([start]);
  });

  test('the limit is exact, and a range far past it is refused without being cut', () => {
    const day = dayOf('2024-10-27', 'Europe/Rome');
    expect(bucketEdges(day, 'HOUR', 'Europe/Rome', 25)).toHaveLength(26);
    expect(() => bucketEdges(day, 'HOUR', 'Europe/Rome', 24)).toThrow(
      'range has 25 buckets of one HOUR; the limit is 24.',
    );
    expect(() => bucketEdges({ start: 0, end: 6e13 }, 'MINUTE', 'Europe/Rome', 100)).toThrow(
      'range has about 1000000000 buckets of one MINUTE; the limit is 100.',
    );
  });
});

test('dates, hours, keys and edges agree with Luxon, near changes of the clocks and far from them', () => {
  const nearOddDay = fc
    .tuple(fc.constantFrom(...ODD_DAYS), fc.integer({ min: -8, max: 112 }), fc.constantFrom(0, -1, 61_234))
    .map(([[zone, , start], quarters, nudge]) => [zone, ms(start) + (quarters * HOUR) / 4 + nudge]);
  const anywhere = fc.tuple(
    fc.constantFrom(...ODD_DAYS.map(([zone]) => zone)),
    fc.integer({ min: ms('1975-01-01'), max: ms('2100-01-01') }),
  );
  const keysAt = (instant, zone) => {
    const local = DateTime.fromMillis(instant, { zone });
    const date = DateTime.utc(local.year, local.month, local.day);
    return {
      MINUTE: local.toFormat("yyyy-MM-dd'T'HH:mmZZ"),
      HOUR: local.toFormat('yyyy-MM-dd HH ZZ'),
      DAY: date.toISODate(),
      WEEK: date.startOf('week').toISODate(),
      MONTH: date.toFormat('yyyy-MM'),
    };
  };
  fc.assert(
    fc.property(fc.oneof(nearOddDay, anywhere), ([zone, instant]) => {
      const local = DateTime.fromMillis(instant, { zone });
      expect([localDateAt(instant, zone), clockHourAt(instant, zone)]).toEqual([
        local.toISODate(),
        local.hour,
      ]);
      const readings = local.getPossibleOffsets().map(Number);
      expect(instantOfWallClock(instant + local.offset * 60_000, zone)).toEqual({
        ms: Math.min(...readings),
        skipped: false,
        repeated: readings.length > 1,
      });
      for (const [every, key] of Object.entries(keysAt(instant, zone))) {
        if (every !== 'HOUR') expect(timeKey(instant, every, zone)).toBe(key);
        const start = bucketStart(instant, every, zone);
        const reach = { MINUTE: 1, HOUR: 2 }[every] ?? 800;
        const [, end] = bucketEdges({ start, end: instant + reach * HOUR }, every, zone);
        const inBucket = [start - 1, start, end - 1, end].map((edge) => keysAt(edge, zone)[every] === key);
        expect(inBucket).toEqual([false, true, true, false]);
      }
    }),
    { seed: 1, numRuns: 250 },
  );
});

describe('input', () => {
  test('a moment is a date or an instant', () => {
    const range = { from: parseMoment('2024-06-01'), to: parseMoment('2024-06-01T12:00Z') };
    expect(resolveRange(range, 'Europe/Rome')).toEqual({ start: ms('2024-05-31T22:00Z'), end: range.to });
  });

  test("a zone's capitals are corrected and its name is kept", () => {
    const names = ['europe/ROME', 'utc', 'Asia/Kathmandu'];
    expect(names.map(parseTimeZone)).toEqual(['Europe/Rome', 'UTC', 'Asia/Kathmandu']);
  });

  test.each([
    [parseLocalDate, '2024-02-30', '"2024-02-30" is not a date that exists in the years 0001 to 9999.'],
    [parseLocalDate, '0000-01-01', '"0000-01-01" is not a date that exists in the years 0001 to 9999.'],
    [parseLocalDate, '1/2/2024', '"1/2/2024" is not a date; write it like "2026-03-29".'],
    [parseMoment, 5, '5 is not a date or an instant; write it like "2026-03-29" or "2026-03-29T14:05:00Z".'],
    [parseMoment, '2024-06-01T12:00', 'has no offset'],
    [parseTimeZone, 'Mars/Olympus', '"Mars/Olympus" is not a time zone; give an IANA name'],
    [parseTimeZone, '+02:00', '"+02:00" is not a time zone'],
    [parseTimeZone, null, 'null is not a time zone'],
    [
      (range) => resolveRange(range, 'UTC'),
      { from: '2024-06-02', to: '2024-06-01' },
      'range ends at 2024-06-01, before it starts at 2024-06-02; swap from and to.',
    ],
  ])('%p refuses %p', (parse, given, message) => {
    expect(() => parse(given)).toThrow(message);
  });
});
