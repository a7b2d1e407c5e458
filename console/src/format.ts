import { DateTime, Settings } from 'luxon';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/engine/time/instant';

export { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS };

const LOCALE = 'en-US';
export const NONE = '–';

/** Every time that the console shows or reads from here on is in this zone. */
export function showTimesIn(zone: string): void {
  Settings.defaultZone = zone;
  Settings.defaultLocale = LOCALE;
}

type Time = number | string;
type Maybe = number | null | undefined;

export const local = (time: Time) =>
  typeof time === 'number' ? DateTime.fromMillis(time) : DateTime.fromISO(time);

export function iso(ms: number): string;
export function iso(ms: number | undefined): string | undefined;
export function iso(ms: number | undefined) {
  return ms === undefined ? undefined : new Date(ms).toISOString();
}

export const dateOf = (time: Time) => local(time).toISODate()!;
export const addDays = (date: string, days: number) => local(date).plus({ days }).toISODate()!;

export const clock = (time: Time) => local(time).toFormat('HH:mm');
export const day = (time: Time) => local(time).toFormat('ccc d LLL yyyy');
export const minute = (time: Time) => local(time).toFormat('d LLL yyyy, HH:mm');
export const second = (time: Time) => local(time).toFormat('d LLL yyyy, HH:mm:ss');

export const number = (value: Maybe, maximumFractionDigits = 0) =>
  value?.toLocaleString(LOCALE, { maximumFractionDigits }).replace('-', '−') ?? NONE;
export const signed = (value: number) => (value > 0 ? '+' : '') + number(value);
export const percent = (share: Maybe, digits = 0) =>
  share == null ? NONE : `${(share * 100).toFixed(digits)}%`;
export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

const UNITS = [
  [DAY_MS, 'd'],
  [HOUR_MS, 'h'],
  [MINUTE_MS, 'min'],
  [SECOND_MS, 's'],
] as const;

/** The two largest units, such as "3 h 50 min". */
export function duration(ms: Maybe, units: readonly (typeof UNITS)[number][] = UNITS): string {
  if (ms == null) return NONE;
  const at = units.findIndex(([size]) => ms >= size);
  const [large, small] = at < 0 ? units.slice(-1) : units.slice(at);
  const step = (small ?? large)[0];
  const rounded = Math.round(ms / step) * step;
  const rest = (rounded % large[0]) / step;
  return `${number(Math.floor(rounded / large[0]))} ${large[1]}${rest ? ` ${rest} ${small[1]}` : ''}`;
}

export const seconds = (value: Maybe) => duration(value == null ? null : value * SECOND_MS);

/** Working time is counted in hours, never days. */
export const workTime = (minutes: number) => duration(minutes * MINUTE_MS, UNITS.slice(1, 3));

export function area(squareMeters: Maybe): string {
  if (squareMeters == null) return NONE;
  return squareMeters < 1000 ? `${number(squareMeters)} m²` : `${number(squareMeters / 10_000, 1)} ha`;
}

export function bytes(count: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, count)) / 3));
  return `${number(count / 1000 ** power, 1)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

/** ROBOT_TO_HUMAN as "Robot to human". */
export const words = (name: string) => name[0] + name.slice(1).toLowerCase().replaceAll('_', ' ');

export const sum = <Row>(rows: readonly Row[], valueOf: (row: Row) => number) =>
  rows.reduce((total, row) => total + valueOf(row), 0);

export const greatest = <Row>(rows: readonly Row[], valueOf: (row: Row) => number, least = 0) =>
  rows.reduce((most, row) => Math.max(most, valueOf(row)), least);
