import { addToList } from '../../map-of-lists.js';
import { cellAt, ENCODERS, type Cell, type Column } from './columns.js';
import { columnNames, layoutOf, type ColumnName, type Version } from './tables.js';

/**
 * Some rows of one table that share a sign, sorted by the table's order. Blocks never change. A table
 * at a mark is the signed sum of its blocks' rows in effect there, so blocks add up in any order, and
 * correcting an old case takes two small rows, not the rewriting of its day.
 */
export interface Block {
  readonly table: string;
  readonly sign: number;
  readonly rows: number;
  /** The lowest and highest value of the table's order. */
  readonly first: number;
  readonly last: number;
  /** The lowest and highest position at which a row takes or loses effect. */
  readonly earliest: number;
  readonly latest: number;
}

/** A block that still has its rows as objects. */
export interface Draft extends Block {
  readonly versions: readonly Version[];
}

type Cells = Record<string, Cell>;

/** The size up to which blocks are merged. It bounds the work of a merge, and of a cut through a block. */
const BLOCK_ROWS = 2 ** 15;
/** Past versions are merged less, since a block of them is read at every mark that any one spans. */
const PAST_ROWS = 2 ** 13;
const SMALL_ROWS = 32;

/** A block for each sign present, once each beginning has met its end. */
export function draftBlocks(table: string, versions: Iterable<Version>): Draft[] {
  const bySince = new Map<number, Version>();
  for (const version of versions) {
    const other = bySince.get(version.since);
    bySince.set(version.since, other ? { ...(other.sign < 0 ? other : version), sign: 0 } : version);
  }
  const rows = [...bySince.values()];
  return [1, -1, 0]
    .map((sign) => rows.filter((row) => row.sign === sign))
    .filter((signed) => signed.length > 0)
    .map((signed) => draftOf(table, signed));
}

/**
 * The blocks to redraft together with some new rows: those not much larger than what has gathered. A row
 * is so rewritten a logarithmic number of times, and a part keeps a logarithmic number of small blocks.
 */
export function worthMerging<B extends Block>(blocks: readonly B[], added: readonly Version[]): B[] {
  const bySize = blocks.toSorted((a, b) => a.rows - b.rows);
  const gather = (past: boolean, mostRows: number) => {
    let rows = added.length;
    return bySize.filter((block) => {
      if ((block.sign === 0) !== past) return false;
      const fits = block.rows <= Math.max(SMALL_ROWS, 2 * rows) && rows + block.rows <= mostRows;
      if (fits) rows += block.rows;
      return fits;
    });
  };
  return [...gather(false, BLOCK_ROWS), ...gather(true, PAST_ROWS)];
}

/** The versions of each part of a table, such as each day's cases. */
export function splitIntoParts(table: string, versions: Iterable<Version>): Map<number, Version[]> {
  const { order, partWidth } = layoutOf(table);
  const parts = new Map<number, Version[]>();
  for (const version of versions) {
    const part = Math.floor((cellOf(version, order) as number) / partWidth);
    addToList(parts, part, version);
  }
  return parts;
}

export function draftColumn({ table, versions }: Draft, name: ColumnName): Column {
  return ENCODERS[layoutOf(table).columns[name]](versions.map((version) => cellOf(version, name)) as never[]);
}

/** A block's rows, given all of its columns in their stored order. */
export function versionsIn(block: Block, columns: readonly Column[]): Version[] {
  const names = columnNames(block.table);
  const blank: Cells = Object.fromEntries<Cell>([
    ...names.map((name) => [name, null] as const),
    ['sign', block.sign],
  ]);
  const rows = Array.from({ length: block.rows }, () => ({ ...blank }));
  names.forEach((name, index) => rows.forEach((cells, row) => (cells[name] = cellAt(columns[index], row))));
  return rows as unknown as Version[];
}

/** How many of a block's rows are in effect at a position. */
export function inEffect(block: Block, position: number): 'none' | 'some' | 'all' {
  if (position < block.earliest) return 'none';
  if (position < block.latest) return 'some';
  return block.sign === 0 ? 'none' : 'all';
}

/** What a row in effect adds to a count. */
export const weightOf = (block: Block): number => block.sign || 1;

function draftOf(table: string, versions: Version[]): Draft {
  const { order } = layoutOf(table);
  const place = (version: Version) => cellOf(version, order) as number;
  versions.sort((a, b) => place(a) - place(b) || a.since - b.since);
  const { sign } = versions[0];
  let earliest = Infinity;
  let latest = 0;
  for (const { since, until } of versions) {
    earliest = Math.min(earliest, sign < 0 ? until : since);
    latest = Math.max(latest, sign > 0 ? since : until);
  }
  const [first, last] = [place(versions[0]), place(versions.at(-1)!)];
  return { table, sign, rows: versions.length, first, last, earliest, latest, versions };
}

const cellOf = (version: Version, name: string) => (version as unknown as Cells)[name];
