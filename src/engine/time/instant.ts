import { badInput, shown } from '../refusal.js';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Instants are milliseconds since 1970, within the years 0001 to 9999. */
export const EARLIEST_MS = Date.parse('0001-01-01T00:00:00Z');
export const LATEST_MS = Date.parse('9999-12-31T23:59:59.999Z');

/** From `start` up to but not including `end`, in milliseconds. */
export interface Interval {
  readonly start: number;
  readonly end: number;
}

const ISO_INSTANT =
  /^(\d{4})-?(\d\d)-?(\d\d)[Tt ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:([Zz])|([+-])(\d\d)(?::?(\d\d))?)?$/;

/** Reads ISO 8601 with an offset. `Date.parse` accepts 30 February, and Luxon is many times slower. */
export function parseInstant(text: unknown): number {
  const parts = typeof text === 'string' ? ISO_INSTANT.exec(text) : null;
  if (!parts) throw badInput(`${shown(text)} is not an instant; write it like "2026-03-29T14:05:00Z".`);
  if (!parts[8] && !parts[9]) {
    throw badInput(`${shown(text)} has no offset; add "Z" for UTC, or an offset such as "+02:00".`);
  }
  const offsetHours = Number(parts[10] ?? 0);
  const offsetMinutes = Number(parts[11] ?? 0);
  const offsetMs = (parts[9] === '-' ? -1 : 1) * (offsetHours * HOUR_MS + offsetMinutes * MINUTE_MS);
  const milliseconds = parts[7] ? Number(parts[7].slice(0, 3).padEnd(3, '0')) : 0;
  const instant =
    wallClockMs(+parts[1], +parts[2], +parts[3], +parts[4], +parts[5], Number(parts[6] ?? 0)) +
    milliseconds -
    offsetMs;
  if (!isInstant(instant) || offsetHours > 23 || offsetMinutes > 59) {
    throw badInput(`${shown(text)} is not a date and time that exists in the years 0001 to 9999.`);
  }
  return instant;
}

export const isInstant = (ms: number): boolean =>
  Number.isInteger(ms) && ms >= EARLIEST_MS && ms <= LATEST_MS;

const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const FOUR_CENTURIES_MS = 146_097 * DAY_MS;

/** A calendar reading as though it were in UTC, or NaN when no such reading exists. */
export function wallClockMs(
  year: number,
  month: number,
  day: number,
  hour = 0,
  minute = 0,
  second = 0,
): number {
  const leapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  if (!(day >= 1 && day <= MONTH_DAYS[month - 1] + leapDay && hour < 24 && minute < 60 && second < 60))
    return NaN;
  // Date.UTC reads the years 0 to 99 as 1900 to 1999; the calendar repeats every 400 years.
  return Date.UTC(year + 400, month - 1, day, hour, minute, second) - FOUR_CENTURIES_MS;
}

/** The dates last written, as YYYYMMDD, each in the slot that its day number gives. */
const SLOTS = 1024;
const days = new Float64Array(SLOTS).fill(NaN);
const dates = new Int32Array(SLOTS);
const [DASH, T, COLON, DOT, Z, ZERO] = Array.from('-T:.Z0', (character) => character.charCodeAt(0));

/** The same text as `toISOString`, which is slow enough to show in a list of instants. */
export function formatInstant(ms: number): string {
  if (!isInstant(ms)) return new Date(ms).toISOString();
  const day = Math.floor(ms / DAY_MS);
  const slot = day & (SLOTS - 1);
  if (days[slot] !== day) {
    const date = new Date(ms);
    dates[slot] = date.getUTCFullYear() * 10_000 + (date.getUTCMonth() + 1) * 100 + date.getUTCDate();
    days[slot] = day;
  }
  const date = dates[slot];
  const time = (ms - day * DAY_MS) | 0;
  const hour = (time / HOUR_MS) | 0;
  const minute = ((time / MINUTE_MS) | 0) % 60;
  const second = ((time / SECOND_MS) | 0) % 60;
  // One call makes one flat string, where a template would make a dozen and leave them to be joined.
  // prettier-ignore
  return String.fromCharCode(
    digit(date, 1e7), digit(date, 1e6), digit(date, 1e5), digit(date, 1e4), DASH,
    digit(date, 1000), digit(date, 100), DASH, digit(date, 10), digit(date, 1), T,
    digit(hour, 10), digit(hour, 1), COLON, digit(minute, 10), digit(minute, 1), COLON,
    digit(second, 10), digit(second, 1), DOT, digit(time, 100), digit(time, 10), digit(time, 1), Z,
  );
}

const digit = (value: number, place: number) => ZERO + (((value / place) | 0) % 10);
