import { countUpTo } from '../../bisect.js';
import { after, all, type MaybeAsync } from '../../maybe-async.js';
import { inEffect, type Block } from './block.js';
import type { NumberColumn } from './columns.js';
import type { ColumnName, ColumnNamed } from './tables.js';

/** Where queries find the tables of one organisation, as they stood at one position. */
export interface BlockSource {
  readonly position: number;
  /** The blocks hold every change up to here, which is never before the position. */
  readonly reach: number;
  blocks(table: string): readonly Block[];
  column<Name extends ColumnName>(block: Block, name: Name): MaybeAsync<ColumnNamed<Name>>;
  /** Something worked out from a block earlier, by any request. It may have been forgotten. */
  recall(block: Block, key: string): unknown;
  keep(block: Block, key: string, value: unknown, bytes: number): void;
}

export type RowTest = (row: number) => boolean;

/** The columns of two waves of this many rows are read at once, which bounds the memory of a query. */
const WAVE_ROWS = 2 ** 17;

/** Reads blocks a wave at a time, so that their columns load together, and yields the results in order. */
export async function* inWaves<Result>(
  blocks: readonly Block[],
  read: (block: Block) => MaybeAsync<Result>,
): AsyncGenerator<Result[]> {
  let previous: MaybeAsync<Result[]> = [];
  for (let from = 0, to = 0; from < blocks.length; from = to) {
    // Each block counts for some rows more than it has, since small ones cost more than their rows.
    for (let rows = 0; to < blocks.length && rows < WAVE_ROWS; to++) rows += blocks[to].rows + 256;
    const wave = all(blocks.slice(from, to).map(read));
    if (wave instanceof Promise) wave.catch(() => 'heard of when its turn comes');
    yield previous;
    previous = wave;
  }
  yield previous;
}

/** A test of whether a row is in effect at the source's position, for a block where only some are. */
export function effectTest(source: BlockSource, block: Block): MaybeAsync<RowTest | undefined> {
  if (inEffect(block, source.position) === 'all') return undefined;
  const reached = (name: 'since' | 'until') =>
    after(source.column(block, name), ({ base, codes }): RowTest => {
      const highest = source.position - base;
      return (row) => codes[row] <= highest;
    });
  if (block.sign !== 0) return reached(block.sign > 0 ? 'since' : 'until');
  return after(
    all([reached('since'), reached('until')]),
    ([began, ended]) =>
      (row: number) =>
        began(row) && !ended(row),
  );
}

/** `all` for values of different types. */
export const allOf = all as <Values extends unknown[]>(
  values: [...{ [Index in keyof Values]: MaybeAsync<Values[Index]> }],
) => MaybeAsync<Values>;

/** How many rows of a sorted column are below a whole number. */
export const rowsBelow = ({ base, codes }: NumberColumn, value: number): number =>
  countUpTo(codes, value - base - 1);
