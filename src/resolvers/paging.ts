import { formatCursor, parseCursor, type KnownAt } from '../engine/log/mark.js';
import { located } from '../engine/refusal.js';
import type { View } from '../loaders/view.js';
import type { PageInfo } from '../schema/common.js';
import { viewAt, type Context } from './context.js';

/** Where a page starts: the view that its list is read from, and the last row of the previous page. */
export async function pageStart(
  context: Context,
  args: { after?: string; knownAt?: KnownAt },
): Promise<{ view: View; after?: string }> {
  if (args.after === undefined) return { view: await viewAt(context, args.knownAt) };
  try {
    const { mark, after } = parseCursor(args.after);
    return { view: await context.ledger.viewAt(context.view, mark), after };
  } catch (error) {
    throw located(error, 'after');
  }
}

/** `rows` should hold more than `first` whenever there are more. */
export function pageOf<Row>(
  view: View,
  rows: readonly Row[],
  first: number,
  keyOf: (row: Row) => string,
): { nodes: Row[]; pageInfo: PageInfo } {
  const nodes = rows.slice(0, first);
  const endCursor =
    nodes.length > 0 ? formatCursor({ mark: view, after: keyOf(nodes[nodes.length - 1]) }) : undefined;
  return { nodes, pageInfo: { hasNextPage: rows.length > first, endCursor } };
}

/** Reads runs of rows until there are more than `first`. */
export async function gather<Row>(runs: AsyncIterable<readonly Row[]>, first: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const run of runs) if (rows.push(...run) > first) break;
  return rows;
}

export async function countRows(runs: AsyncIterable<readonly unknown[]>): Promise<number> {
  let count = 0;
  for await (const run of runs) count += run.length;
  return count;
}
