import { compareText } from '../text-order.js';
import { HOUR_MS, type Interval } from '../time/instant.js';

/** An order or a shift. A shift's id is empty, and the end of an order that has none is Infinity. */
export interface Span extends Interval {
  readonly id: string;
  readonly role: string | null;
}

/**
 * Spans sorted by start, in short immutable blocks. A change copies the list and the blocks that it
 * touches, and a read opens only the blocks that reach into its window, however long some other span is.
 */
export type Spans = readonly Block[];

export interface Columns {
  readonly starts: Float64Array;
  readonly ends: Float64Array;
  readonly roleCodes: Uint32Array | Uint8Array;
  readonly roles: readonly (string | null)[];
}

/** The rows of some columns from `from` up to `to`. */
export interface Block {
  readonly columns: Columns;
  readonly from: number;
  readonly to: number;
  /** Each id between two NULs, which no id holds. One string is cheap to load and to search. */
  readonly ids: string;
  /** When its first span starts. */
  readonly startMs: number;
  /** No span of the block runs past this. */
  readonly reachMs: number;
  /** No span of the block runs for longer. */
  readonly longestMs: number;
}

export const BLOCK_ROWS = 64;
export const LONGEST_OPEN_MS = 12 * HOUR_MS;

/** Up to this many ids, searching a block's text for each is quicker than splitting it. */
const FEW_IDS = 12;

export function withSpans(spans: Spans, added: readonly Span[]): Spans {
  if (added.length === 0) return spans;
  const sorted = added.toSorted(compareSpans);
  if (spans.length === 0) return blocksOf(sorted);
  const changed: Block[] = [];
  let taken = 0;
  spans.forEach((block, index) => {
    const next = spans.at(index + 1);
    const first = taken;
    while (taken < sorted.length && (!next || precedes(sorted[taken], next))) taken++;
    if (taken === first) return changed.push(block);
    const merged = spansOf(block).concat(sorted.slice(first, taken)).sort(compareSpans);
    for (const piece of blocksOf(merged)) changed.push(piece);
  });
  return changed;
}

/** Drops each span whose id is among `ids`, if `drops` agrees. */
export function withoutSpans(spans: Spans, ids: ReadonlySet<string>, drops: (span: Span) => boolean): Spans {
  const sought = ids.size <= FEW_IDS ? [...ids].map((id) => `\0${id}\0`) : undefined;
  const holdsAny = (block: Block) =>
    sought ? sought.some((id) => block.ids.includes(id)) : idsOf(block).some((id) => ids.has(id));
  if (!spans.some(holdsAny)) return spans;
  return spans.flatMap((block) =>
    holdsAny(block) ? blocksOf(spansOf(block).filter((span) => !(ids.has(span.id) && drops(span)))) : block,
  );
}

export function spansOf(block: Block): Span[] {
  const ids = idsOf(block);
  return ids.map((_, index) => spanAt(block, block.from + index, ids));
}

export function columnsOf(sorted: readonly Span[]): Columns {
  const codes = new Map<string | null, number>();
  for (const { role } of sorted) if (!codes.has(role)) codes.set(role, codes.size);
  const starts = new Float64Array(sorted.length);
  const ends = new Float64Array(sorted.length);
  const roleCodes = new (codes.size > 256 ? Uint32Array : Uint8Array)(sorted.length);
  sorted.forEach(({ start, end, role }, row) => {
    starts[row] = start;
    ends[row] = end;
    roleCodes[row] = codes.get(role)!;
  });
  return { starts, ends, roleCodes, roles: [...codes.keys()] };
}

export function blockOf(columns: Columns, from: number, to: number, ids: string): Block {
  const { starts, ends } = columns;
  let reachMs = -Infinity;
  let longestMs = 0;
  for (let row = from; row < to; row++) {
    const reach = reachOf(starts[row], ends[row]);
    reachMs = Math.max(reachMs, reach);
    longestMs = Math.max(longestMs, reach - starts[row]);
  }
  return { columns, from, to, ids, startMs: starts[from], reachMs, longestMs };
}

/** The furthest that a span can run, whatever the clock. */
export const reachOf = (start: number, end: number): number =>
  end === Infinity ? start + LONGEST_OPEN_MS : end;

export const joinIds = (spans: readonly Span[]): string => ['', ...spans.map(({ id }) => id), ''].join('\0');

/** Cuts into equal pieces, so that a full block splits in half and never sheds single rows. */
function blocksOf(sorted: readonly Span[]): Block[] {
  if (sorted.length === 0) return [];
  const columns = columnsOf(sorted);
  const count = Math.ceil(sorted.length / BLOCK_ROWS);
  const edge = (index: number) => Math.floor((index * sorted.length) / count);
  return Array.from({ length: count }, (_, index) => {
    const [from, to] = [edge(index), edge(index + 1)];
    return blockOf(columns, from, to, joinIds(sorted.slice(from, to)));
  });
}

export const idsOf = (block: Block) => block.ids.slice(1, -1).split('\0');

export function spanAt({ columns, from }: Block, row: number, ids: readonly string[]): Span {
  const role = columns.roles[columns.roleCodes[row]];
  return { id: ids[row - from], start: columns.starts[row], end: columns.ends[row], role };
}

const precedes = (span: Span, block: Block) =>
  span.start === block.startMs ? compareSpans(span, spansOf(block)[0]) < 0 : span.start < block.startMs;

/** A total order, so that equal sets of spans lie in equal order however they arrived. */
const compareSpans = (a: Span, b: Span) =>
  a.start - b.start || compareText(a.id, b.id) || a.end - b.end || compareText(a.role, b.role);
