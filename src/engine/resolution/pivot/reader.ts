import { after, all, type MaybeAsync } from '../../maybe-async.js';
import { bucketEnd, timeKey } from '../../time/buckets.js';
import type { Interval } from '../../time/instant.js';
import { inEffect, type Block } from '../blocks/block.js';
import { codesUpTo, columnBytes, type NumberColumn, type TextColumn } from '../blocks/columns.js';
import { allOf, effectTest, rowsBelow, type BlockSource, type RowTest } from '../blocks/source.js';
import { CASES } from '../blocks/tables.js';
import { ROUTES, type AttributeName } from '../case.js';
import { AttributeJoin } from './attribute-join.js';
import type { Axis, Filter } from './axes.js';

/** Something worked out from a block, and the positions between which its attributes are known to hold. */
interface Kept<Value> {
  readonly value: Value;
  from: number;
  to: number;
}

/** The rows of a block that count: those from `from` up to `to` that pass every test. */
export interface Selection {
  readonly from: number;
  readonly to: number;
  readonly tests: readonly RowTest[];
}

/** Reads the cases that start in an interval and pass some filters, a block at a time, for one request. */
export class CaseReader {
  readonly #joins = new Map<AttributeName, AttributeJoin>();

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

  select(block: Block): MaybeAsync<Selection> {
    const starts = this.#covers(block) ? undefined : this.source.column(block, 'start');
    const tests = this.filters.map((filter) =>
      after(this.values(block, filter.axis), ({ values, codes }): RowTest => {
        const passing: boolean[] = [];
        return (row) => (passing[codes[row]] ??= filter.passes(values[codes[row]]));
      }),
    );
    return after(allOf([starts, effectTest(this.source, block), all(tests)]), ([starts, counts, tests]) => ({
      from: starts ? rowsBelow(starts, this.interval.start) : 0,
      to: starts ? rowsBelow(starts, this.interval.end) : block.rows,
      tests: counts ? [counts, ...tests] : tests,
    }));
  }

  /** Every row's value on an axis. */
  values(block: Block, axis: Axis): MaybeAsync<TextColumn> {
    const { time, label, attribute } = axis;
    const { source } = this;
    if (time) {
      const keys = () => after(source.column(block, 'start'), (starts) => timeKeys(starts, time));
      return this.remembered(block, axis.name, [], keys, columnBytes);
    }
    if (attribute) {
      const joined = () =>
        after(label && source.column(block, label), (given) => this.#join(attribute).labels(block, given));
      return this.remembered(block, axis.name, [axis], joined, columnBytes);
    }
    if (label) return source.column(block, label);
    return after(source.column(block, 'route'), ({ base, codes }) => ({ values: ROUTES.slice(base), codes }));
  }

  /**
   * Works something out from a block once for all requests. It is worked out again only when an attribute
   * of one of the axes has changed for a key that this very block mentions.
   */
  remembered<Value>(
    block: Block,
    key: string,
    axes: readonly Axis[],
    compute: () => MaybeAsync<Value>,
    sizeBytes: (value: Value) => number,
  ): MaybeAsync<Value> {
    const { position } = this.source;
    const kept = this.source.recall(block, key) as Kept<Value> | undefined;
    if (kept && position >= kept.from && position <= kept.to) return kept.value;
    const afresh = () =>
      after(compute(), (value) => {
        this.source.keep(block, key, { value, from: position, to: position }, sizeBytes(value));
        return value;
      });
    if (!kept) return afresh();
    const span =
      position < kept.from ? { after: position, upTo: kept.from } : { after: kept.to, upTo: position };
    const changes = axes.map(
      ({ attribute }) => !!attribute && this.#join(attribute).mayHaveChanged(block, span),
    );
    return after(all(changes), (changed) => {
      if (changed.includes(true)) return afresh();
      kept.from = Math.min(kept.from, position);
      kept.to = Math.max(kept.to, position);
      return kept.value;
    });
  }

  #covers({ first, last }: Block): boolean {
    return first >= this.interval.start && last < this.interval.end;
  }

  #join(attribute: AttributeName): AttributeJoin {
    let join = this.#joins.get(attribute);
    if (!join) this.#joins.set(attribute, (join = new AttributeJoin(this.source, attribute)));
    return join;
  }
}

/** The rows of a selection, in order of start. */
export function rowsOf({ from, to, tests }: Selection): Int32Array {
  const rows = new Int32Array(to - from);
  for (let index = 0; index < rows.length; index++) rows[index] = from + index;
  let length = rows.length;
  for (const passes of tests) {
    const candidates = length;
    length = 0;
    for (let index = 0; index < candidates; index++) {
      rows[length] = rows[index];
      length += +passes(rows[index]);
    }
  }
  return rows.subarray(0, length);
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
