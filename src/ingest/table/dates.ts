import { Info } from 'luxon';
import { badInput, shown } from '../../engine/refusal.js';
import { instantOfWallClock } from '../../engine/time/calendar.js';
import { HOUR_MS, isInstant, MINUTE_MS, wallClockMs } from '../../engine/time/instant.js';
import type { Conventions } from './conventions.js';
import { formatReader, YEAR_ADVICE, type Reading } from './date-format.js';

export interface DateOptions {
  readonly timeZone: string;
  readonly dateFormat?: string;
  /** A workbook's date cells arrive in ISO form, whatever format its text cells have. */
  readonly hasDateCells?: boolean;
}

const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?`;
const DATE = String.raw`(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ]{1,2}(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]{1,2}(\d{1,4})`;
const TIME = String.raw`(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?\s?(?:([ap])\.?m\.?)?`;
const OFFSET = String.raw`(z|utc|gmt)?(?:([+-])(\d\d?)(?::?(\d\d))?)?`;
const WRITTEN = new RegExp(
  String.raw`^${WEEKDAY}${DATE}(?:(?:t|,?\s{1,3}(?:at )?)${TIME}\s?${OFFSET})?$`,
  'i',
);
const USUAL = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{3})?Z?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(?:(\d\d))?/;
const DATE_CELL = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d{3})?)?$/;
const MONTHS = Info.months('long', { locale: 'en-US' }).map((name) => name.toLowerCase());

/** Reads dates as people write them, and counts the local times that a change of the clocks made doubtful. */
export class DateReader {
  skipped = 0;
  repeated = 0;
  private readonly formatted?: (text: string) => Reading | undefined;
  private last?: { text: string; reading: Reading };

  constructor(
    private readonly options: DateOptions,
    private readonly conventions: Conventions,
  ) {
    if (options.dateFormat !== undefined) this.formatted = formatReader(options.dateFormat);
  }

  read(text: string): number {
    if (this.last?.text !== text) this.last = { text, reading: this.reading(text) };
    const { ms, local } = this.last.reading;
    if (!isInstant(ms)) throw badInput(`${shown(text)} is not a date and time that exists.`);
    if (!local) return ms;
    const instant = instantOfWallClock(ms, this.options.timeZone);
    if (instant.skipped) this.skipped++;
    if (instant.repeated) this.repeated++;
    return instant.ms;
  }

  private reading(text: string): Reading {
    if (this.formatted) {
      const reading = this.formatted(text);
      if (reading) return reading;
      if (!(this.options.hasDateCells && DATE_CELL.test(text))) {
        throw badInput(`${shown(text)} is not a date in the format ${shown(this.options.dateFormat)}.`);
      }
    }
    if (USUAL.test(text)) return usualReading(text);
    const parts =
      WRITTEN.exec(text) ??
      WRITTEN.exec(text.replace(COMPACT, (_, y, m, d, h, n, s = '00') => `${y}-${m}-${d}T${h}:${n}:${s}`));
    if (!parts) throw unreadable(text);
    const [, , , , hours = '0', minutes = '0', seconds = '0', fraction, half, utc, sign] = parts;
    const [year, month, day] = this.date(text, parts[1], parts[2], parts[3]);
    const hour = !half ? +hours : +hours > 12 ? NaN : (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
    let ms = wallClockMs(year, month, day, hour, +minutes, +seconds);
    if (fraction) ms += Number(fraction.slice(0, 3).padEnd(3, '0'));
    if (sign) {
      const [offsetHours, offsetMinutes] = [+parts[11], +(parts[12] ?? 0)];
      const offsetMs = offsetHours * HOUR_MS + offsetMinutes * MINUTE_MS;
      ms += offsetHours > 23 || offsetMinutes > 59 ? NaN : sign === '-' ? offsetMs : -offsetMs;
    }
    return { ms, local: !utc && !sign };
  }

  /** The year, month and day. */
  private date(text: string, first: string, second: string, third: string): [number, number, number] {
    const [a, b] = [Number(first), Number(second)];
    if (first.length === 4 && a >= 0 && third.length <= 2)
      return [a, b >= 0 ? b : monthNamed(second), +third];
    if (third.length !== 4) throw unreadable(text);
    if (Number.isNaN(a)) return [+third, monthNamed(first), b];
    if (Number.isNaN(b)) return [+third, monthNamed(second), a];
    if (a === b || Math.min(a, b) > 12) return [+third, a, b];

    const only = a > 12 ? 'day-first' : b > 12 ? 'month-first' : undefined;
    if (only) this.conventions.show('dateOrder', only);
    const order = this.conventions.need('dateOrder', () => {
      const [dayFirst, monthFirst] = [formatLike(text, 'd', 'M'), formatLike(text, 'M', 'd')];
      return `${shown(text)} could be day-first or month-first, and no other date tells; give --date-format "${dayFirst}" or "${monthFirst}".`;
    });
    if (only && order && only !== order) {
      const { line } = this.conventions.settled.dateOrder!;
      throw badInput(`${shown(text)} is ${only}, but the date on line ${line} is ${order}.`);
    }
    return order === 'day-first' ? [+third, b, a] : [+third, a, b];
  }
}

/** What databases and programs write, read without cutting it into strings. */
function usualReading(text: string): Reading {
  const digit = (at: number) => text.charCodeAt(at) - 48;
  const pair = (at: number) => digit(at) * 10 + digit(at + 1);
  const ms = wallClockMs(pair(0) * 100 + pair(2), pair(5), pair(8), pair(11), pair(14), pair(17));
  return { ms: ms + (text.length > 20 ? pair(20) * 10 + digit(22) : 0), local: !text.endsWith('Z') };
}

const monthNamed = (name: string) => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

/** The Luxon format that text like this has. */
function formatLike(text: string, first: string, second: string): string {
  const twelveHours = /[ap]m$/i.test(text);
  const tokens = [first, second, 'y', twelveHours ? 'h' : 'H', 'mm', 'ss', 'u'];
  return text.replace(/[ap]m$|[+-]\d\d:\d\d$|\d+|[a-z]+/gi, (part) => {
    if (/^[ap]m$/i.test(part)) return 'a';
    if (!/^\d/.test(part)) return part.includes(':') ? 'ZZ' : `'${part}'`;
    const token = tokens.shift() ?? '';
    return token === 'y' ? token.repeat(part.length) : token;
  });
}

function unreadable(text: string): Error {
  const refuse = (fault: string) => badInput(`${shown(text)} ${fault}.`);
  if (/^\d{9,}(?:\.\d+)?$|^\d{8}$/.test(text)) {
    return refuse(
      'is a bare number; say how to read it with --date-format unix, unix-ms or such as yyyyMMdd',
    );
  }
  if (/^\d{5}(?:[.,]\d+)?$/.test(text)) {
    return refuse("looks like a spreadsheet's count of days; format the column as dates and save it again");
  }
  if (/^\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)/.test(text)) {
    return refuse(
      `has a two-digit year; give its order, as in --date-format "${formatLike(text, 'd', 'M')}"`,
    );
  }
  if (/^\d\d?:\d\d/.test(text)) return refuse("has no date; join two columns with --map 'at={Date} {Time}'");
  if (/^(?:\d\d?[-/. ](?:\d\d?|[a-z]{3,9})|[a-z]{3,9} \d\d?)\.?(?:,?\s+\d\d?:|$)/i.test(text)) {
    return refuse(`has no year; ${YEAR_ADVICE}`);
  }
  return refuse('is not a date such as "2026-03-13 09:00"; give its form with --date-format');
}
