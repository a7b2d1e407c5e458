import fc from 'fast-check';
import { clockHours } from './slow-twin.js';

const QUARTER = 900_000;

/** Three days around each awkward date, with their clock hours. */
export const PLACES = [
  ['Europe/Rome', '2024-03-31'],
  ['Europe/Rome', '2024-10-27'],
  ['Australia/Lord_Howe', '2024-10-06'],
  ['Australia/Lord_Howe', '2024-04-07'],
  ['America/Santiago', '2024-09-08'],
  ['Asia/Kathmandu', '2024-06-01'],
  ['UTC', '1969-12-31'],
].map(([zone, date]) => {
  const dates = [-1, 0, 1].map((days) =>
    new Date(Date.parse(date) + days * 864e5).toISOString().slice(0, 10),
  );
  return { zone, dates, hours: clockHours(dates, zone) };
});

/** Mostly whole quarters of an hour, so that spans meet each other, hours and midnights exactly. */
const quarters = (min, max) =>
  fc
    .tuple(fc.noBias(fc.integer({ min, max })), fc.constantFrom(0, 0, 0, 1, QUARTER - 1, 123_456))
    .map(([count, nudge]) => count * QUARTER + nudge);

export const roles = fc.constantFrom(undefined, 'picker', 'driver');
export const instantsIn = ({ hours }) => quarters(0, 280).map((ms) => hours[0].start + ms);

/** One shopper's facts in log order. */
export function histories(place, { ids = 12, maxLength = 25 } = {}) {
  const start = quarters(-30, 300).map((ms) => place.hours[0].start + ms);
  const length = fc.oneof({ arbitrary: quarters(0, 12), weight: 12 }, quarters(0, 200), fc.constant(0));
  const id = fc.noBias(fc.nat(ids)).map((number) => (number % 5 ? `o${number}` : `é🛒${number}`));
  const order = fc.tuple(start, fc.option(length), roles, id).map(([at, ms, role, order]) => ({
    kind: 'order',
    at,
    body: { order, end: ms === null ? undefined : at + ms, role },
  }));
  const shift = fc
    .tuple(start, length, roles)
    .map(([at, ms, role]) => ({ kind: 'shift', at, body: { end: at + 2 * ms, role } }));
  return fc.array(fc.oneof({ arbitrary: order, weight: 6 }, shift), { maxLength, size: 'max' });
}
