import { badInput, shown, type Refusal } from '../engine/refusal.js';

export interface BadRow {
  readonly line: number;
  readonly column?: string;
  readonly cause: string;
}

/** How many rows are bad, and the first few of them. */
export interface BadRows {
  count: number;
  first: BadRow[];
}

const MOST_SHOWN = 10;

export const noBadRows = (): BadRows => ({ count: 0, first: [] });

/** Adds rows, which may stand for a larger `count`. */
export function addBadRows(bad: BadRows, rows: readonly BadRow[], count = rows.length): void {
  bad.count += count;
  if (bad.first.length === MOST_SHOWN && !(rows[0]?.line < bad.first[MOST_SHOWN - 1].line)) return;
  bad.first = [...bad.first, ...rows].sort((a, b) => a.line - b.line).slice(0, MOST_SHOWN);
}

export const describeBadRow = ({ line, column, cause }: BadRow): string =>
  `line ${line}${column ? `, column ${shown(column)}` : ''}: ${cause}`;

export function listBadRows({ count, first }: BadRows): string {
  const more = count > first.length ? [`and ${count - first.length} more.`] : [];
  return [...first.map(describeBadRow), ...more].map((line) => `  ${line}`).join('\n');
}

export function refuseBadRows(bad: BadRows, rows: number): Refusal {
  const advice = bad.count < rows ? '\nCorrect the file, or give --skip-bad-rows to take the rest.' : '';
  const counted = `${bad.count} of ${rows} ${rows === 1 ? 'row' : 'rows'} ${bad.count === 1 ? 'is' : 'are'} bad`;
  return badInput(`${counted}, so nothing was recorded.\n${listBadRows(bad)}${advice}`);
}
