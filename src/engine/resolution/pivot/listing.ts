import { after, all, type MaybeAsync } from '../../maybe-async.js';
import { compareText } from '../../text-order.js';
import type { Block } from '../blocks/block.js';
import type { NumberColumn, TextColumn } from '../blocks/columns.js';
import { allOf, effectTest, inWaves, rowsBelow, type RowTest } from '../blocks/source.js';
import { caseOf, LABELS, type Case } from '../case.js';
import { labelAxis } from './axes.js';
import { rowsOf, type CaseReader, type Selection } from './reader.js';

/** A case's place in a listing, which is in order of start and then of id. */
export interface Place {
  readonly start: number;
  readonly id: string;
}

type Listed = Place & { readonly block: Block; readonly row: number };

export const inListOrder = (a: Place, b: Place): number => a.start - b.start || compareText(a.id, b.id);

const LABEL_AXES = LABELS.map(labelAxis);

/**
 * The first `count` cases that come after a place. The reader's interval should begin no earlier than it.
 * Given the fields that are `wanted`, it leaves the other labels null.
 */
export async function listCases(
  reader: CaseReader,
  count: number,
  last?: Place,
  wanted?: ReadonlySet<string>,
): Promise<Case[]> {
  const { source } = reader;
  const blocks = reader.blocks();
  const negative = blocks.filter(({ sign }) => sign < 0);
  let found: Listed[] = [];
  for (const block of blocks.filter(({ sign }) => sign >= 0).sort((a, b) => a.first - b.first)) {
    if (found.length === count && block.first > found[count - 1].start) break;
    const [selection, starts, ids] = await allOf([
      selectLive(reader, block, negative),
      source.column(block, 'start'),
      source.column(block, 'id'),
    ]);
    found = withBlock(found, { block, selection, starts, ids }, count, last);
  }
  const used = [...new Set(found.map(({ block }) => block))];
  const readers = await all(used.map((block) => caseAt(reader, block, wanted)));
  return found.map(({ block, row }) => readers[used.indexOf(block)](row));
}

/** The first `count` places among those found and a block's. Inside the async caller, V8 kept deoptimising this loop. */
function withBlock(
  found: readonly Listed[],
  {
    block,
    selection,
    starts,
    ids,
  }: { block: Block; selection: Selection; starts: NumberColumn; ids: TextColumn },
  count: number,
  last?: Place,
): Listed[] {
  const listed = [...found];
  const { base, codes } = starts;
  const { from, to, tests } = selection;
  let latestStart = found.length === count ? found[count - 1].start : Infinity;
  for (let row = from, taken = 0; row < to && base + codes[row] <= latestStart; row++) {
    if (!passesAll(tests, row)) continue;
    const place = { start: base + codes[row], id: ids.values[ids.codes[row]]!, block, row };
    if (last && inListOrder(place, last) <= 0) continue;
    listed.push(place);
    if (++taken === count) latestStart = place.start;
  }
  return listed.sort(inListOrder).slice(0, count);
}

/** Some cases, which stay in their columns until they are asked for. */
export interface CaseBatch {
  readonly ids: readonly string[];
  at(index: number): Case;
}

/** Every case, a block's worth at a time and in no order. */
export async function* allCases(reader: CaseReader): AsyncGenerator<CaseBatch> {
  const blocks = reader.blocks();
  const negative = blocks.filter(({ sign }) => sign < 0);
  async function batchOf(block: Block): Promise<CaseBatch> {
    const [selection, at, { values, codes }] = await allOf([
      selectLive(reader, block, negative),
      caseAt(reader, block),
      reader.source.column(block, 'id'),
    ]);
    const rows = rowsOf(selection);
    return { ids: Array.from(rows, (row) => values[codes[row]]!), at: (index) => at(rows[index]) };
  }
  const positive = blocks.filter(({ sign }) => sign >= 0);
  for await (const batches of inWaves(positive, batchOf)) yield* batches;
}

/** The reader's selection, less the rows that a row of a negative block cancels. */
function selectLive(reader: CaseReader, block: Block, negative: readonly Block[]): MaybeAsync<Selection> {
  const { source } = reader;
  const near = negative.filter(
    ({ first, last, latest }) => first <= block.last && last >= block.first && latest > block.earliest,
  );
  if (block.sign === 0 || near.length === 0) return reader.select(block);
  const versions = (each: Block) =>
    allOf([source.column(each, 'start'), source.column(each, 'since'), effectTest(source, each)]);
  const needed = allOf([reader.select(block), all([block, ...near].map(versions))]);
  return after(needed, ([selection, [[starts, since], ...endings]]) => {
    const live = endings.map(([endedStarts, endedSince, counts]): RowTest => (row) => {
      const start = starts.base + starts.codes[row];
      const version = since.base + since.codes[row];
      // Rows are sorted by start and then by `since`.
      const from = rowsBelow(endedStarts, start);
      if (from === endedStarts.codes.length || endedStarts.base + endedStarts.codes[from] !== start)
        return true;
      const tied = {
        base: endedSince.base,
        codes: endedSince.codes.subarray(from, rowsBelow(endedStarts, start + 1)),
      };
      const place = rowsBelow(tied, version);
      return tied.base + tied.codes[place] !== version || counts?.(from + place) === false;
    });
    return { ...selection, tests: [...selection.tests, ...live] };
  });
}

function passesAll(tests: readonly RowTest[], row: number): boolean {
  for (const passes of tests) if (!passes(row)) return false;
  return true;
}

function caseAt(
  reader: CaseReader,
  block: Block,
  wanted?: ReadonlySet<string>,
): MaybeAsync<(row: number) => Case> {
  const facts = ['start', 'lengthMs', 'durationMs', 'status', 'route', 'transfers', 'reopened'] as const;
  const labels = LABEL_AXES.map((axis, index) =>
    wanted?.has(LABELS[index]) === false ? undefined : reader.values(block, axis),
  );
  const needed = allOf([
    all(facts.map((name) => reader.source.column(block, name))),
    all([reader.source.column(block, 'id'), ...labels]),
  ]);
  return after(needed, ([numbers, texts]) => (row: number) => {
    const number = (index: number) => numbers[index].base + numbers[index].codes[row];
    const text = (index: number) => texts[index]?.values[texts[index].codes[row]] ?? null;
    return caseOf({
      id: text(0)!,
      start: number(0),
      lengthMs: number(1),
      durationMs: number(2),
      status: number(3),
      route: number(4),
      transfers: number(5),
      reopened: number(6),
      region: text(1),
      productCategory: text(2),
      problemCategory: text(3),
      channel: text(4),
      agent: text(5),
      seller: text(6),
    });
  });
}
