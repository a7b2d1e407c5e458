import { compareText } from '../../text-order.js';
import type { Block } from '../blocks/block.js';
import { cellAt, type Column } from '../blocks/columns.js';
import { inWaves } from '../blocks/source.js';
import { caseOf, LABELS, type Case, type Summary } from '../case.js';
import { labelAxis } from './axes.js';
import type { CaseReader } from './reader.js';

/** A case's place in a listing, which is in order of start and then of id. */
export interface Place {
  readonly start: number;
  readonly id: string;
}

export const inListOrder = (a: Place, b: Place): number => a.start - b.start || compareText(a.id, b.id);

const FACTS = ['id', 'start', 'lengthMs', 'durationMs', 'status', 'route', 'transfers', 'reopened'] as const;

/** The first `count` cases that come after a place. The reader's interval should begin no earlier than it. */
export async function listCases(reader: CaseReader, count: number, after?: Place): Promise<Case[]> {
  const blocks = reader.blocks();
  const ended = new EndedVersions(reader, blocks);
  let found: (Place & { block: Block; row: number })[] = [];
  for (const block of blocks.filter(({ sign }) => sign >= 0).sort((a, b) => a.first - b.first)) {
    const lastStart = found.length === count ? found[count - 1].start : Infinity;
    if (block.first > lastStart) break;
    const [rows, starts, ids] = await Promise.all([
      ended.liveRows(block),
      reader.source.column(block, 'start'),
      reader.source.column(block, 'id'),
    ]);
    const places: typeof found = [];
    for (const row of rows) {
      const place = { start: cellAt(starts, row) as number, id: cellAt(ids, row) as string, block, row };
      if (place.start > lastStart || (places.length >= count && place.start > places.at(-1)!.start)) break;
      if (!after || inListOrder(place, after) > 0) places.push(place);
    }
    found = found.concat(places).sort(inListOrder).slice(0, count);
  }
  const used = [...new Set(found.map(({ block }) => block))];
  const readers = new Map(
    await Promise.all(used.map(async (block) => [block, await caseAt(reader, block)] as const)),
  );
  return found.map(({ block, row }) => readers.get(block)!(row));
}

/** Some cases, which stay in their columns until they are asked for. */
export interface CaseBatch {
  readonly ids: readonly string[];
  at(index: number): Case;
}

/** Every case, a block's worth at a time and in no order. */
export async function* allCases(reader: CaseReader): AsyncGenerator<CaseBatch> {
  const blocks = reader.blocks();
  const ended = new EndedVersions(reader, blocks);
  async function batchOf(block: Block): Promise<CaseBatch> {
    const [rows, at, { values, codes }] = await Promise.all([
      ended.liveRows(block),
      caseAt(reader, block),
      reader.source.column(block, 'id'),
    ]);
    return { ids: Array.from(rows, (row) => values[codes[row]]!), at: (index) => at(rows[index]) };
  }
  const positive = blocks.filter(({ sign }) => sign >= 0);
  for await (const batches of inWaves(positive, batchOf)) yield* batches;
}

/** Finds which rows of a block are cancelled by rows of negative blocks. */
class EndedVersions {
  readonly #negative: readonly Block[];

  constructor(
    private readonly reader: CaseReader,
    blocks: readonly Block[],
  ) {
    this.#negative = blocks.filter(({ sign }) => sign < 0);
  }

  async liveRows(block: Block): Promise<Int32Array> {
    const { reader } = this;
    const near = this.#negative.filter(
      ({ first, last, latest }) => first <= block.last && last >= block.first && latest > block.earliest,
    );
    if (block.sign === 0 || near.length === 0) return reader.rows(block);
    const versions = (each: Block) => Promise.all([reader.rows(each), reader.source.column(each, 'since')]);
    const [[rows, since], ...cancelling] = await Promise.all([block, ...near].map(versions));
    const ended = new Set<number>();
    for (const [rows, { base, codes }] of cancelling) for (const row of rows) ended.add(base + codes[row]);
    return rows.filter((row) => !ended.has(since.base + since.codes[row]));
  }
}

async function caseAt(reader: CaseReader, block: Block): Promise<(row: number) => Case> {
  const names = [...FACTS, ...LABELS];
  const columns: Column[] = await Promise.all([
    ...FACTS.map(async (name) => reader.source.column(block, name)),
    ...LABELS.map((label) => reader.values(block, labelAxis(label))),
  ]);
  const summary = Object.fromEntries(names.map((name, index) => [name, cellAt(columns[index], 0)]));
  return (row) => {
    names.forEach((name, index) => (summary[name] = cellAt(columns[index], row)));
    return caseOf(summary as unknown as Summary);
  };
}
