import { parse } from 'csv-parse/sync';
import type { Row } from './blocks.js';

/**
 * Each row's cells, or undefined for a row whose quotes are wrong. Space around a cell is dropped unless it is
 * inside quotes. Most rows have no quote, and splitting those is several times quicker than parsing them.
 */
export function cellsOfRows(rows: readonly Row[], delimiter: string): (string[] | undefined)[] {
  const isQuoted = (row: Row): row is string => typeof row === 'string' && row.includes('"');
  const parsed = parseQuoted(rows.filter(isQuoted), delimiter);
  let next = 0;
  return rows.map((row: Row) => {
    if (typeof row !== 'string') return row;
    if (row.includes('"')) return parsed[next++];
    const cells = row.split(delimiter);
    for (let index = 0; index < cells.length; index++) cells[index] = cells[index].trim();
    return cells;
  });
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
