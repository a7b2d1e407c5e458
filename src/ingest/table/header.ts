import { badInput } from '../../engine/refusal.js';
import type { Row } from '../source/blocks.js';
import { cellsOfRows } from '../source/cells.js';
import { ENCODING_ADVICE } from '../source/text.js';
import { plainName } from './mapping.js';

/** How far down a header is looked for. */
export const HEADER_ROWS = 50;
export const DELIMITERS = [',', ';', '\t', '|'];

export interface Header {
  /** Its place among the rows given. */
  readonly index: number;
  readonly cells: string[];
  /** How many of the wanted columns it names. */
  readonly matches: number;
}

/**
 * The row that names the most wanted columns, so that a title above it is passed over. Of equals, the one with
 * the most cells wins, then the first.
 */
export function findHeader(rows: readonly Row[], delimiter: string, wanted: Set<string>): Header | undefined {
  const candidates = cellsOfRows(rows.slice(0, HEADER_ROWS), delimiter).map((cells = [], index) => {
    const matches = new Set(cells.map(plainName).filter((name) => wanted.has(name))).size;
    return { index, cells, matches };
  });
  const header = best(candidates);
  if (!header || filled(header) === 0) return undefined;
  if (header.cells.some((cell) => cell.includes('\0'))) {
    throw badInput(`The file is not UTF-8 text, for it holds NUL characters. ${ENCODING_ADVICE}`);
  }
  return header;
}

/** The delimiter that gives the best header. */
export function findDelimiter(lines: readonly string[], wanted: Set<string>): string {
  const headers = DELIMITERS.flatMap((delimiter) => {
    const header = findHeader(lines, delimiter, wanted);
    return header ? [{ ...header, delimiter }] : [];
  });
  return best(headers)?.delimiter ?? DELIMITERS[0];
}

const filled = ({ cells }: Header) => cells.filter((cell) => cell !== '').length;

const best = <Each extends Header>(headers: Each[]): Each | undefined =>
  headers.toSorted((a, b) => b.matches - a.matches || filled(b) - filled(a))[0];
