import { parse } from 'csv-parse/sync';
import type { Row } from './blocks.js';

/**
 * Each row's cells, or undefined for a row whose quotes are wrong. Space around a cell is dropped unless it is
 * inside quotes. Most rows can be split, which is several times quicker than parsing them.
 */
export function cellsOfRows(rows: readonly Row[], delimiter: string): (string[] | undefined)[] {
  const split = rows.map((row) => (typeof row === 'string' ? splitPlain(row, delimiter) : row));
  const parsed = parseQuoted(rows.filter((_, index) => !split[index]) as string[], delimiter);
  let next = 0;
  return split.map((cells) => cells ?? parsed[next++]);
}

/** Undefined unless every quote is one of a pair round a whole cell with no delimiter in it. */
function splitPlain(row: string, delimiter: string): string[] | undefined {
  const cells: string[] = [];
  const hasQuotes = row.includes('"');
  for (let start = 0, end = 0; end >= 0; start = end + 1) {
    end = row.indexOf(delimiter, start);
    const cell = row.slice(start, end < 0 ? row.length : end).trim();
    if (!hasQuotes || !cell.includes('"')) cells.push(cell);
    else if (cell[0] === '"' && cell.indexOf('"', 1) === cell.length - 1) cells.push(cell.slice(1, -1));
    else return undefined;
  }
  return cells;
}

/** Parses the rows in one go, and halves them to find any that are wrong. */
function parseQuoted(rows: string[], delimiter: string): (string[] | undefined)[] {
  if (rows.length === 0) return [];
  const options = { delimiter, record_delimiter: '\n', trim: true, relax_quotes: true };
  try {
    const parsed = parse(rows.join('\n'), { ...options, relax_column_count: true });
    if (parsed.length === rows.length) return parsed;
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
  }
  if (rows.length === 1) return [undefined];
  const half = rows.length >> 1;
  return [...parseQuoted(rows.slice(0, half), delimiter), ...parseQuoted(rows.slice(half), delimiter)];
}
