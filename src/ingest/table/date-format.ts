import { DateTime } from 'luxon';
import { badInput, shown } from '../../engine/refusal.js';

/** A date and time in milliseconds: an instant, or if `local`, a clock's reading as though it were in UTC. */
export interface Reading {
  readonly ms: number;
  readonly local: boolean;
}

export const YEAR_ADVICE = "add it with a template, as in --map 'at=2026-{Column}'";

/** A reader for `--date-format`, which gives undefined for text that does not fit. */
export function formatReader(format: string): (text: string) => Reading | undefined {
  if (format === 'unix' || format === 'unix-ms') {
    const exponent = format === 'unix' ? 'e3' : '';
    return (text) =>
      /^-?\d+(?:[.,]\d+)?$/.test(text)
        ? { ms: Math.floor(Number(text.replace(',', '.') + exponent)), local: false }
        : undefined;
  }

  // Luxon fills in what a format leaves out from today's date, and takes "hh" alone for the morning.
  const options = { locale: 'en-US', zone: 'utc', setZone: true };
  const unquoted = format.replace(/'[^']*'/g, ' ');
  const tokens = DateTime.expandFormat(unquoted, options);
  const refuse = (fault: string) => badInput(`--date-format ${shown(format)} ${fault}.`);
  if (/%|YY|DD/.test(unquoted.replace(/^D+(?= |$)/, ''))) {
    throw refuse('is not in Luxon\'s tokens; write it like "dd/MM/yyyy HH:mm:ss"');
  }
  if (!/[yk]/.test(tokens)) throw refuse(`has no year; ${YEAR_ADVICE}, and put yyyy in the format`);
  if (!/[MLoWq]/.test(tokens)) throw refuse('has no month; that is MM, and mm is the minute');
  if (tokens.includes('h') && !tokens.includes('a')) throw refuse('has h without a; the 24-hour clock is H');
  if (tokens.includes('z') && tokens.includes('Z')) throw refuse('has both a zone and an offset; keep one');

  const parser = DateTime.buildFormatParser(format, options);
  const local = !/[Zz]/.test(tokens) && !format.endsWith("'Z'");
  return (text) => {
    let parsed;
    try {
      parsed = DateTime.fromFormatParser(text, parser, options);
    } catch (error) {
      throw refuse(`cannot be used: ${(error as Error).message}`);
    }
    return parsed.isValid ? { ms: parsed.toMillis(), local } : undefined;
  };
}
