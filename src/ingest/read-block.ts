import type { NewEvent } from '../engine/log/event.js';
import type { Kind } from '../engine/log/kinds.js';
import { Refusal } from '../engine/refusal.js';
import type { BadRow } from './bad-rows.js';
import { eventFromText } from './json-lines.js';
import type { Block } from './source/blocks.js';
import { cellsOfRows } from './source/cells.js';
import type { Settled } from './table/conventions.js';
import { RowReader, type Table } from './table/row-reader.js';

/** How a file's rows become events: as a table, or else as JSON Lines, of one kind or any. */
export interface Format {
  readonly table?: Table;
  readonly kind?: Kind;
}

/** An event and the line that it came from. */
export type Entry = NewEvent & { readonly line: number };

/** Working on a few rows at a time lets their objects die young, when they are cheap to collect. */
export const ROWS_AT_ONCE = 250;

/** Gives `take` each good row's event. `reader` has what a table's rows showed on the way. */
export function readBlock(
  { rows, lines }: Block,
  { table, kind }: Format,
  settled: Settled,
  take: (event: NewEvent, line: number) => void,
): { bad: BadRow[]; reader?: RowReader } {
  const reader = table && new RowReader(table, settled);
  let cells: (string[] | undefined)[] = [];
  const readLine = (text: string) => (text.trim() === '' ? undefined : eventFromText(text, kind));
  const bad: BadRow[] = [];
  for (let index = 0; index < rows.length; index++) {
    const line = lines[index];
    if (table && index % ROWS_AT_ONCE === 0)
      cells = cellsOfRows(rows.slice(index, index + ROWS_AT_ONCE), table.delimiter);
    try {
      const event = reader ? reader.read(cells[index % ROWS_AT_ONCE], line) : readLine(rows[index] as string);
      if (event) take(event, line);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      bad.push({ line, column: error.extensions.column as string | undefined, cause: error.message });
    }
  }
  return { bad, reader };
}
