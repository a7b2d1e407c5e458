import { isDateFormat } from 'numfmt';
import { DAY_MS, formatInstant, isInstant } from '../../engine/time/instant.js';

/** Writes a number as the text that a CSV file would have for it. */
export type NumberWriter = (value: number) => string;

const BUILT_IN_DATES = /^(?:1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;
const EPOCH_MS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };

/**
 * A cell's value does not depend on how it is shown, but for two formats: a date is a number of days, and a
 * code such as 00420 is a number with a format of zeros.
 */
export function numberWriter(formatId: string, format: string | undefined, epoch: 1900 | 1904): NumberWriter {
  if (format === undefined ? BUILT_IN_DATES.test(formatId) : isDateFormat(format)) {
    return (days) => writeDate(days, epoch);
  }
  const digits = format !== undefined && /^0+$/.test(format) ? format.length : 0;
  return (value) => {
    if (Number.isInteger(value)) return value < 0 ? String(value) : String(value).padStart(digits, '0');
    // A spreadsheet keeps 15 digits, and the rest is noise from its arithmetic.
    return String(Number(value.toPrecision(15)));
  };
}

/** As "2026-03-13 09:00:00". Midnight is the date alone and day 0 the time alone, so a template can join them. */
function writeDate(days: number, epoch: 1900 | 1904): string {
  // Excel counts a 29 February 1900 that never was.
  const ms = EPOCH_MS[epoch] + Math.round((epoch === 1900 && days < 60 ? days + 1 : days) * DAY_MS);
  if (!isInstant(ms)) return String(days);
  const [date, time] = formatInstant(ms)
    .replace(/(?:\.000)?Z/, '')
    .split('T');
  return days >= 0 && days < 1 ? time : time === '00:00:00' ? date : `${date} ${time}`;
}

/** A workbook writes a character that XML cannot hold as `_x000D_`. */
export const unescapeText = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16))).trim();

/** The index of a cell's column, from a reference such as "AB12". */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; at < 3 && reference.charCodeAt(at) >= 65; at++) {
    column = column * 26 + reference.charCodeAt(at) - 64;
  }
  return column - 1;
}
