import { bucketEnd, timeKey } from '../../time/buckets.js';
import type { Interval } from '../../time/instant.js';
import { inEffect, type Block } from '../blocks/block.js';
import { codesUpTo, columnBytes, type NumberColumn, type TextColumn } from '../blocks/columns.js';
import { effectTest, rowsBelow, type BlockSource } from '../blocks/source.js';
import { attributeTable, CASES } from '../blocks/tables.js';
import { ROUTES, type AttributeName } from '../case.js';
import { AttributeJoin } from './attribute-join.js';
import type { Axis, Filter } from './axes.js';

/** Something worked out from a block, and the positions between which its attributes are known to hold. */
interface Kept<Value> {
  readonly value: Value;
  from: number;
  to: number;
}

/** Reads the cases that start in an interval and pass some filters, a block at a time, for one request. */
export class CaseReader {
  readonly #joins = new Map<string, AttributeJoin>();

  constructor(
    readonly source: BlockSource,
    readonly interval: Interval,
    readonly filters: readonly Filter[],
  ) {}

  /** The blocks that may hold such cases, or cancel them. */
  blocks(): Block[] {
    const { start, end } = this.interval;
    const { position } = this.source;
    return this.source
      .blocks(CASES)
      .filter((block) => block.last >= start && block.first < end && inEffect(block, position) !== 'none');
  }

  /** True when the filters alone decide which of a block's rows count, whatever the interval and position. */
  takesWhole(block: Block): boolean {
    return this.#covers(block) && inEffect(block, this.source.position) === 'all';
  }

  /** The rows of a block that count, in order of start. */
  async rows(block: Block): Promise<Int32Array> {
    const [starts, counts, filtered] = await Promise.all([
      this.#covers(block) ? undefined : this.source.column(block, 'start'),
      effectTest(this.source, block),
      Promise.all(this.filters.map(({ axis }) => this.values(block, axis))),
    ]);
    const from = starts ? rowsBelow(starts, this.interval.start) : 0;
    const to = starts ? rowsBelow(starts, this.interval.end) : block.rows;
    let rows: Int32Array = new Int32Array(to - from);
    for (let index = 0; index < rows.length; index++) rows[index] = from + index;
    if (counts) rows = retain(rows, counts);
    filtered.forEach(({ values, codes }, index) => {
      const passing = values.map((value) => this.filters[index].passes(value));
      rows = retain(rows, (row) => passing[codes[row]]);
    });
    return rows;
  }

  /** Every row's value on an axis. */
  async values(block: Block, axis: Axis): Promise<TextColumn> {
    const { time, label, attribute } = axis;
    const { source } = this;
    if (time) {
      const keys = async () => timeKeys(await source.column(block, 'start'), time);
      return this.remembered(block, axis.name, [], keys, columnBytes);
    }
    if (attribute) {
      const joined = async () =>
        this.#join(attribute).labels(block, label && (await source.column(block, label)));
      return this.remembered(block, axis.name, [axis], joined, columnBytes);
    }
    if (label) return source.column(block, label);
    const { base, codes } = await source.column(block, 'route');
    return { values: ROUTES.slice(base), codes };
  }

  /**
   * Works something out from a block once for all requests. It is worked out again only when an attribute
   * of one of the axes has changed for a key that this very block mentions.
   */
  async remembered<Value>(
    block: Block,
    key: string,
    axes: readonly Axis[],
    compute: () => Promise<Value>,
    sizeBytes: (value: Value) => number,
  ): Promise<Value> {
    const { position } = this.source;
    const kept = this.source.recall(block, key) as Kept<Value> | undefined;
    if (kept && position >= kept.from && position <= kept.to) return kept.value;
    if (kept) {
      const [after, upTo] = position < kept.from ? [position, kept.from] : [kept.to, position];
      let changed = upTo > this.source.reach && axes.some(({ attribute }) => attribute);
      for (const { attribute } of axes) {
        if (attribute) changed ||= await this.#join(attribute).changedFor(block, after, upTo);
      }
      if (!changed) {
        kept.from = Math.min(kept.from, position);
        kept.to = Math.max(kept.to, position);
        return kept.value;
      }
    }
    const value = await compute();
    this.source.keep(block, key, { value, from: position, to: position }, sizeBytes(value));
    return value;
  }

  #covers({ first, last }: Block): boolean {
    return first >= this.interval.start && last < this.interval.end;
  }

  #join(attribute: AttributeName): AttributeJoin {
    const table = attributeTable(attribute);
    if (!this.#joins.has(table)) this.#joins.set(table, new AttributeJoin(this.source, attribute));
    return this.#joins.get(table)!;
  }
}

/** Keeps the rows that pass, in place. */
function retain(rows: Int32Array, passes: (row: number) => boolean): Int32Array {
  let kept = 0;
  for (let index = 0; index < rows.length; index++) if (passes(rows[index])) rows[kept++] = rows[index];
  return rows.subarray(0, kept);
}

/** Asks the calendar once for each bucket that has a case. */
function timeKeys(starts: NumberColumn, { every, zone }: NonNullable<Axis['time']>): TextColumn {
  const values: string[] = [];
  const edges = [0];
  for (let row = 0; row < starts.codes.length; edges.push(row)) {
    const start = starts.base + starts.codes[row];
    values.push(timeKey(start, every, zone));
    row = rowsBelow(starts, bucketEnd(start, every, zone));
  }
  const codes = codesUpTo(values.length - 1, starts.codes.length);
  for (let code = 1; code < values.length; code++) codes.fill(code, edges[code], edges[code + 1]);
  return { values, codes };
}
