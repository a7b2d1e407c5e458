import { countUpTo } from '../bisect.js';
import type { Interval } from '../time/instant.js';
import { extend, type Cover } from './cover.js';
import { idsOf, reachOf, spanAt, type Block, type Columns, type Span, type Spans } from './spans.js';

/** The spans that overlap a window, and those of no length that lie in it. */
export interface Selection {
  readonly window: Interval;
  /** Left out, every role. */
  readonly roles?: readonly (string | null)[];
  /** Where spans with no end stop. */
  readonly clockMs: number;
}

/** The part of the window under at least one span. */
export function coverOf(spans: Spans, selection: Selection): Cover {
  const { start: first, end: last } = selection.window;
  const cover: number[] = [];
  let runStart = first;
  let runEnd = first;
  for (const { columns, from, to } of rowsNear(spans, selection)) {
    for (let row = from; row < to; row++) {
      const end = selectedEnd(columns, row, selection);
      if (end <= runEnd) continue;
      if (columns.starts[row] > runEnd) {
        if (runEnd > runStart) cover.push(runStart, runEnd);
        runStart = columns.starts[row];
      }
      runEnd = end;
    }
  }
  extend(cover, runStart, Math.min(runEnd, last));
  return cover;
}

/** The part of the window under two or more spans. */
export function overlapsOf(spans: Spans, selection: Selection): Cover {
  const { start: first, end: last } = selection.window;
  const overlaps: number[] = [];
  let reach = first;
  for (const { columns, from, to } of rowsNear(spans, selection)) {
    for (let row = from; row < to; row++) {
      const end = Math.min(selectedEnd(columns, row, selection), last);
      extend(overlaps, Math.max(columns.starts[row], first), Math.min(end, reach));
      reach = Math.max(reach, end);
    }
  }
  return overlaps;
}

/** The selected spans as they were recorded. */
export function selectSpans(spans: Spans, selection: Selection): Span[] {
  const selected: Span[] = [];
  let opened: Block | undefined;
  let ids: string[];
  visit(spans, selection, (block, row) => {
    if (block !== opened) ids = idsOf((opened = block));
    selected.push(spanAt(block, row, ids));
  });
  return selected;
}

export function countSpans(spans: Spans, selection: Selection): number {
  let count = 0;
  visit(spans, selection, () => count++);
  return count;
}

export function hasOpenSpan(spans: Spans, selection: Selection): boolean {
  let found = false;
  visit(spans, selection, ({ columns }, row) => (found ||= columns.ends[row] === Infinity));
  return found;
}

function visit(spans: Spans, selection: Selection, each: (block: Block, row: number) => void): void {
  for (const { block, from, to } of rowsNear(spans, selection)) {
    for (let row = from; row < to; row++) {
      if (selectedEnd(block.columns, row, selection) > -Infinity) each(block, row);
    }
  }
}

/** The rows of each block that start late enough, and early enough, to touch the window. */
function rowsNear(spans: Spans, { window: { start, end } }: Selection) {
  const near: { block: Block; columns: Columns; from: number; to: number }[] = [];
  for (const block of spans) {
    if (block.startMs >= end || start === end) break;
    if (block.reachMs < start) continue;
    const { columns } = block;
    const from = countUpTo(columns.starts, start - block.longestMs - 1, block.to, block.from);
    near.push({ block, columns, from, to: countUpTo(columns.starts, end - 1, block.to, from) });
  }
  return near;
}

/** Where a span ends by the selection's clock, or -Infinity if it is not selected. */
function selectedEnd(columns: Columns, row: number, { window, roles, clockMs }: Selection): number {
  const start = columns.starts[row];
  let end = columns.ends[row];
  if (end === Infinity) end = Math.max(start, Math.min(clockMs, reachOf(start, end)));
  if (start >= window.end || (end <= window.start && start < window.start)) return -Infinity;
  return !roles || roles.includes(columns.roles[columns.roleCodes[row]]) ? end : -Infinity;
}
