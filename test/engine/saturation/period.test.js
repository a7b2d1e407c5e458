import fc from 'fast-check';
import { Fleet } from '../../../src/engine/saturation/fleet.js';
import { Period } from '../../../src/engine/saturation/period.js';
import { dayRows, hourRows, shopperRows } from '../../../src/engine/saturation/rows.js';
import { TIMESHEET } from '../../../src/engine/saturation/timesheet.js';
import { daysAround } from '../../../src/engine/saturation/workload.js';
import { bucketEdges } from '../../../src/engine/time/buckets.js';
import { dayOf } from '../../../src/engine/time/calendar.js';
import { histories, instantsIn, PLACES, roles } from './histories.js';
import { slowDay, slowFleet } from './slow-twin.js';

const ms = (text) => text && Date.parse(text.includes('T') ? text : `2024-06-01T${text}Z`);
const order = (start, end) => ({ kind: 'order', at: ms(start), body: { order: start, end: ms(end) } });
const shift = (start, end) => ({ kind: 'shift', at: ms(start), body: { end: ms(end) } });
const timesheetOf = (facts) => TIMESHEET.apply(TIMESHEET.empty, facts);
const periodOf = (facts, interval, terms) =>
  new Period(timesheetOf(facts), { interval, days: daysAround(interval, terms.zone) }, terms);
const day = (facts, date = '2024-06-01', { zone = 'UTC', clockMs = 0, role } = {}) =>
  periodOf(facts, dayOf(date, zone), { zone, clockMs, role });
const byHour = ({ hours }) => hours.map(({ hour, workedMinutes }) => `${hour}: ${workedMinutes}`);
const totals = (period) => [period.workedMinutes, period.availableMinutes, period.saturation];

describe("a shopper's day", () => {
  test('overlaps count once and gaps not at all', () => {
    const result = day([order('09:15', '10:30'), order('10:00', '10:45'), order('12:00', '12:30')]);
    expect(byHour(result)).toEqual(['9: 45', '10: 45', '12: 30']);
    expect([result.batchedMinutes, ...totals(result)]).toEqual([30, 120, 180, 2 / 3]);
  });

  test('work outside the shifts can take saturation past 1', () => {
    const result = day([shift('09:00', '10:00'), order('09:00', '10:30')]);
    expect([result.availableFrom, ...totals(result)]).toEqual(['SHIFTS', 90, 60, 1.5]);
  });

  test('an order across midnight is clipped to each day', () => {
    const facts = [order('23:40', '2024-06-02T00:10Z')];
    expect([byHour(day(facts)), byHour(day(facts, '2024-06-02'))]).toEqual([['23: 20'], ['0: 10']]);
  });

  test('an order five days long fills the days between, however many orders start after it', () => {
    const others = Array.from({ length: 200 }, (_, index) => ({
      kind: 'order',
      at: ms('13:00'),
      body: { order: `o${index}`, end: ms('14:00') },
    }));
    const facts = [order('12:00', '2024-06-06T12:00Z'), ...others];
    expect(totals(day(facts, '2024-06-04'))).toEqual([1440, 1440, 1]);
  });

  test('an order of no length is listed and is no work', () => {
    const result = day([order('00:00', '00:00')]);
    expect([result.orders.length, result.hours, ...totals(result)]).toEqual([1, [], 0, 0, null]);
  });

  test.each([
    ['19:00', '2024-06-01', 0, true],
    ['20:30', '2024-06-01', 30, true],
    ['20:30', '2024-06-02', 0, false],
    ['2025-01-01T00:00Z', '2024-06-02', 480, true],
    ['2025-01-01T00:00Z', '2024-06-03', 0, false],
  ])('at %s, an order open since 20:00 gives %s %d minutes, provisional: %s', (clock, date, ...expected) => {
    const result = day([order('20:00')], date, { clockMs: ms(clock) });
    expect([result.workedMinutes, result.provisional]).toEqual(expected);
  });

  test.each([
    ['Europe/Rome', '2024-03-31', 23, [0, 1, 3, 4]],
    ['Europe/Rome', '2024-10-27', 25, [0, 1, 2, 2]],
    ['Australia/Lord_Howe', '2024-10-06', 23.5, [0, 1, 2, 3]],
    ['America/Santiago', '2024-09-08', 23, [1, 2, 3, 4]],
    ['Asia/Kathmandu', '2024-06-01', 24, [0, 1, 2, 3]],
  ])('in %s, %s has %d hours to work', (zone, date, length, firstHours) => {
    const result = day([order('0001-01-01T00:00Z', '9999-12-31T00:00Z')], date, { zone });
    expect(totals(result)).toEqual([length * 60, length * 60, 1]);
    expect(result.hours.slice(0, 4).map(({ hour }) => hour)).toEqual(firstHours);
    expect(new Set(result.hours.map(({ saturation }) => saturation))).toEqual(new Set([1]));
  });
});

test('a report counts an order once for its shopper, and in each day that it touches', () => {
  const facts = [order('23:40', '2024-06-02T00:10Z'), order('2024-06-05T08:00Z', '2024-06-05T09:00Z')];
  const period = periodOf(facts, { start: ms('23:50'), end: ms('2024-06-05T08:30Z') }, { zone: 'UTC' });
  expect([...shopperRows('s', period)]).toEqual([
    { shopper: 's', orders: 2, workedMinutes: 50, batchedMinutes: 0, availableMinutes: 100, saturation: 0.5 },
  ]);
  expect([...dayRows('s', period)].map((row) => [row.date, row.orders, row.availableMinutes])).toEqual([
    ['2024-06-01', 1, 10],
    ['2024-06-02', 1, 60],
    ['2024-06-05', 1, 30],
  ]);
  expect([...hourRows('s', period)].map((row) => [row.date, row.hour, row.workedMinutes])).toEqual([
    ['2024-06-01', 23, 10],
    ['2024-06-02', 0, 10],
    ['2024-06-05', 8, 30],
  ]);
});

describe.each(PLACES)('in $zone from $dates.0, the slow twin agrees', (place) => {
  const { zone, dates, hours } = place;
  const anyTerms = fc.record({ zone: fc.constant(zone), role: roles, clockMs: instantsIn(place) });

  test('on each day', () => {
    const anyHistory = fc.oneof(
      { arbitrary: histories(place), weight: 9 },
      histories(place, { ids: 999, maxLength: 200 }),
    );
    fc.assert(
      fc.property(anyHistory, anyTerms, fc.constantFrom(...dates), (facts, terms, date) => {
        const { figures } = slowDay(
          facts,
          hours.filter((hour) => hour.date === date),
          terms,
        );
        const result = day(facts, date, terms);
        const shifts = result.shifts.map(({ start, end }) => ({ start, end }));
        const read = Object.fromEntries(Object.keys(figures).map((name) => [name, result[name]]));
        expect({ ...read, shifts }).toEqual(figures);
      }),
      { seed: 2, numRuns: 60 },
    );
  });

  test('on a fleet, and the reports add up to it', () => {
    const shoppers = fc.array(histories(place), { minLength: 1, maxLength: 3 });
    const ends = fc.uniqueArray(instantsIn(place), { minLength: 2, maxLength: 2 });
    const granularity = fc.constantFrom('MINUTE', 'HOUR', 'HOUR', 'DAY', 'WEEK', 'MONTH');
    fc.assert(
      fc.property(shoppers, anyTerms, ends, granularity, (shoppers, terms, ends, every) => {
        const start = Math.min(...ends);
        const interval = {
          start,
          end: Math.min(Math.max(...ends), every === 'MINUTE' ? start + 5e6 : Infinity),
        };
        const edges = bucketEdges(interval, every, zone);
        const fleet = new Fleet(edges, terms);
        for (const facts of shoppers) fleet.add(timesheetOf(facts));
        const expected = slowFleet(shoppers, hours, terms, edges);
        expect(fleet.buckets()).toEqual(expected);
        for (const [rowsOf, names] of [
          [shopperRows, ['workedMinutes', 'availableMinutes']],
          [dayRows, ['workedMinutes', 'availableMinutes']],
          [hourRows, ['workedMinutes', 'shiftMinutes']],
        ]) {
          const rows = shoppers.flatMap((facts) => [...rowsOf('s', periodOf(facts, interval, terms))]);
          const total = (list, name) => list.reduce((sum, row) => sum + row[name], 0);
          for (const name of names) expect(total(rows, name)).toBeCloseTo(total(expected, name), 6);
        }
      }),
      { seed: 3, numRuns: 25 },
    );
  });
});
