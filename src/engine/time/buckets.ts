import { overLimit } from '../refusal.js';
import { dateOfDayNumber, dayNumberAt, startOfDay } from './calendar.js';
import { DAY_MS, formatInstant, HOUR_MS, MINUTE_MS, type Interval } from './instant.js';
import { zoneNamed } from './zone.js';

export const GRANULARITIES = ['MINUTE', 'HOUR', 'DAY', 'WEEK', 'MONTH'] as const;
export type Granularity = (typeof GRANULARITIES)[number];

const USUAL_MS = {
  MINUTE: MINUTE_MS,
  HOUR: HOUR_MS,
  DAY: DAY_MS,
  WEEK: 7 * DAY_MS,
  MONTH: 30.436875 * DAY_MS,
};

/** About how many buckets a length of time has, erring low. */
export const fewestBuckets = (lengthMs: number, every: Granularity): number =>
  Math.floor(lengthMs / (every === 'MONTH' ? 31 * DAY_MS : USUAL_MS[every]));

/**
 * Cuts an interval into buckets that follow the local clock: bucket i runs from edge i up to edge i + 1.
 * The first and last are clipped to the interval, and an empty interval has one edge and no bucket.
 * Weeks start on Monday. A change of the clocks always ends a minute or an hour, so an hour that is
 * repeated is two buckets, and one that is half skipped is a short one.
 */
export function bucketEdges(
  interval: Interval,
  every: Granularity,
  zone: string,
  limit = Infinity,
): number[] {
  const { start, end } = interval;
  const tooMany = (count: string) => overLimit(`range has ${count} buckets of one ${every}`, limit);
  const estimate = Math.floor((end - start) / USUAL_MS[every]);
  if (estimate > limit + 2) throw tooMany(`about ${estimate}`);
  const edges = [start];
  for (let edge = start; edge < end; edges.push(edge)) edge = Math.min(bucketEnd(edge, every, zone), end);
  if (edges.length - 1 > limit) throw tooMany(String(edges.length - 1));
  return edges;
}

/** Where the whole bucket that holds an instant starts. */
export function bucketStart(ms: number, every: Granularity, zone: string): number {
  if (!isOnClock(every)) return startOfDay(firstDay(dayNumberAt(ms, zone), every), zone);
  const offsets = zoneNamed(zone);
  const start = ms - modulo(ms + offsets.offsetMsAt(ms), USUAL_MS[every]);
  return offsets.changeWithin(start, ms) ?? start;
}

/** Where the whole bucket that holds an instant ends. */
export function bucketEnd(ms: number, every: Granularity, zone: string): number {
  if (!isOnClock(every)) {
    const daysIntoNext = every === 'MONTH' ? 31 : USUAL_MS[every] / DAY_MS;
    return startOfDay(firstDay(firstDay(dayNumberAt(ms, zone), every) + daysIntoNext, every), zone);
  }
  const offsets = zoneNamed(zone);
  const end = ms + USUAL_MS[every] - modulo(ms + offsets.offsetMsAt(ms), USUAL_MS[every]);
  return offsets.changeWithin(ms, end) ?? end;
}

/** Names the bucket that holds an instant by its local start: 2026-03-29T14:00+02:00, 2026-03-29 or 2026-03. */
export function timeKey(ms: number, every: Granularity, zone: string): string {
  if (!isOnClock(every)) {
    const date = dateOfDayNumber(firstDay(dayNumberAt(ms, zone), every));
    return every === 'MONTH' ? date.slice(0, -3) : date;
  }
  const offsetMs = zoneNamed(zone).offsetMsAt(ms);
  const minutes = Math.floor(Math.abs(offsetMs) / MINUTE_MS);
  const offset = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0'));
  const reading = formatInstant(bucketStart(ms, every, zone) + offsetMs).slice(0, -8);
  return `${reading}${offsetMs < 0 ? '-' : '+'}${offset.join(':')}`;
}

/** The hour on the local clock, from 0 to 23. */
export const clockHourAt = (ms: number, zone: string): number =>
  Math.floor(modulo(ms + zoneNamed(zone).offsetMsAt(ms), DAY_MS) / HOUR_MS);

const isOnClock = (every: Granularity) => every === 'MINUTE' || every === 'HOUR';

function firstDay(day: number, every: 'DAY' | 'WEEK' | 'MONTH'): number {
  if (every === 'DAY') return day;
  // Day 0 was a Thursday.
  return day - (every === 'WEEK' ? modulo(day + 3, 7) : new Date(day * DAY_MS).getUTCDate() - 1);
}

const modulo = (value: number, divisor: number) => value - Math.floor(value / divisor) * divisor;
