import type { ColumnType, ReportDeclaration, Row } from '../../../engine/exports/reports.js';
import { formatMark } from '../../../engine/log/mark.js';
import { formatInstant } from '../../../engine/time/instant.js';

/** Turns batches of rows into the pieces of a file, holding only a bounded number of rows. */
export type Encoder = (
  report: ReportDeclaration,
  batches: AsyncIterable<readonly Row[]>,
) => AsyncIterable<string | Uint8Array>;

export type Conversions = Partial<Record<ColumnType, (value: never) => unknown>>;

/** Values as the API gives them. */
export const AS_IN_JSON: Conversions = { instant: formatInstant, mark: formatMark };

/** For each column, a function that gives its value in a row, converted unless it is null. */
export function readersOf({ columns }: ReportDeclaration, conversions: Conversions) {
  return Object.entries(columns).map(([name, type]) => {
    const convert = conversions[type];
    const read = (row: Row): unknown => {
      const value = row[name] ?? null;
      return value === null || !convert ? value : convert(value as never);
    };
    return { name, type, read };
  });
}
