import { badInput, shown } from '../refusal.js';
import { DAY_MS, formatInstant, isInstant, parseInstant, wallClockMs, type Interval } from './instant.js';
import { zoneNamed, type Zone } from './zone.js';

/** YYYY-MM-DD. */
export type LocalDate = string;

/** An instant in milliseconds, or a date standing for the start of that day in some zone. */
export type Moment = number | LocalDate;

/** From `from` up to but not including `to`. */
export interface Range {
  readonly from: Moment;
  readonly to: Moment;
}

const LOCAL_DATE = /^\d{4}-\d\d-\d\d$/;
/** The starts of days last worked out, each in the slot that its day number gives. */
const SLOTS = 512;
const recentStarts = new Array<{ day: number; offsets: Zone; ms: number } | undefined>(SLOTS);

export function parseLocalDate(text: unknown): LocalDate {
  if (typeof text !== 'string' || !LOCAL_DATE.test(text)) {
    throw badInput(`${shown(text)} is not a date; write it like "2026-03-29".`);
  }
  if (!isInstant(dayNumberOf(text) * DAY_MS)) {
    throw badInput(`${shown(text)} is not a date that exists in the years 0001 to 9999.`);
  }
  return text;
}

export function parseMoment(text: unknown): Moment {
  if (typeof text !== 'string' || !/^\d{4}-?\d\d-?\d\d[Tt ]|^\d{4}-\d\d-\d\d$/.test(text)) {
    throw badInput(
      `${shown(text)} is not a date or an instant; write it like "2026-03-29" or "2026-03-29T14:05:00Z".`,
    );
  }
  return LOCAL_DATE.test(text) ? parseLocalDate(text) : parseInstant(text);
}

export function resolveRange({ from, to }: Range, zone: string): Interval {
  const [start, end] = [from, to].map((moment) =>
    typeof moment === 'number' ? moment : startOfDay(dayNumberOf(moment), zone),
  );
  if (end < start) {
    const written = (moment: Moment) => (typeof moment === 'number' ? formatInstant(moment) : moment);
    throw badInput(`range ends at ${written(to)}, before it starts at ${written(from)}; swap from and to.`);
  }
  return { start, end };
}

/** A local day. It is empty for a date that the zone skipped, as Samoa did 30 December 2011. */
export function dayOf(date: LocalDate, zone: string): Interval {
  const day = dayNumberOf(date);
  return { start: startOfDay(day, zone), end: startOfDay(day + 1, zone) };
}

/** The date whose `dayOf` holds the instant. */
export const localDateAt = (ms: number, zone: string): LocalDate => dateOfDayNumber(dayNumberAt(ms, zone));

/**
 * The instant at which a zone's clocks showed a reading, given as though it were in UTC. A repeated reading
 * means its first time. A skipped one is read on the clock from before the change, so 02:30 becomes 03:30.
 */
export function instantOfWallClock(
  wallMs: number,
  zone: string,
): { ms: number; skipped: boolean; repeated: boolean } {
  const offsets = zoneNamed(zone);
  const before = wallMs - offsets.offsetMsAt(wallMs - DAY_MS);
  const after = wallMs - offsets.offsetMsAt(wallMs + DAY_MS);
  if (before === after) return { ms: before, skipped: false, repeated: false };
  const shownBefore = before + offsets.offsetMsAt(before) === wallMs;
  const shownAfter = after + offsets.offsetMsAt(after) === wallMs;
  return {
    ms: shownAfter && !shownBefore ? after : before,
    skipped: !shownBefore && !shownAfter,
    repeated: shownBefore && shownAfter,
  };
}

/** Day numbers count dates from 1970-01-01. NaN for a date that does not exist. */
export const dayNumberOf = (date: LocalDate): number =>
  wallClockMs(+date.slice(0, 4), +date.slice(5, 7), +date.slice(8, 10)) / DAY_MS;

export const dateOfDayNumber = (day: number): LocalDate => formatInstant(day * DAY_MS).slice(0, -14);

/** A day starts when the clocks first reach its date, which is after midnight where they skip midnight. */
export function startOfDay(day: number, zone: string): number {
  const offsets = zoneNamed(zone);
  const slot = day & (SLOTS - 1);
  if (recentStarts[slot]?.day === day && recentStarts[slot].offsets === offsets) return recentStarts[slot].ms;
  const midnight = instantOfWallClock(day * DAY_MS, zone);
  const ms = midnight.skipped ? offsets.changeWithin(midnight.ms - DAY_MS, midnight.ms)! : midnight.ms;
  recentStarts[slot] = { day, offsets, ms };
  return ms;
}

export function dayNumberAt(ms: number, zone: string): number {
  const day = Math.floor((ms + zoneNamed(zone).offsetMsAt(ms)) / DAY_MS);
  // Clocks that go back just after midnight show yesterday's date again, but the new day has begun.
  return ms < startOfDay(day + 1, zone) ? day : day + 1;
}
