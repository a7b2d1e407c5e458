import { after, all, type MaybeAsync } from '../../maybe-async.js';
import { weightOf, type Block } from '../blocks/block.js';
import type { NumberColumn, TextColumn } from '../blocks/columns.js';
import { allOf } from '../blocks/source.js';
import { ROUTES, STATUSES } from '../case.js';
import type { Axis } from './axes.js';
import { BlockDurations } from './durations.js';
import { rowsOf, type CaseReader } from './reader.js';
import type { Rules } from './rules.js';

/** The order of a group's counts. There are eight, so that a case's share of them fits in a byte. */
export const COUNTS = [
  'cases',
  'resolved',
  'assumedResolved',
  'abandoned',
  'reopened',
  'oneTime',
  'robotToHuman',
  'humanToRobot',
] as const;

const OPEN = STATUSES.indexOf('OPEN');
const RESOLVED = STATUSES.indexOf('RESOLVED');
const BIT = Object.fromEntries(COUNTS.map((name, bit) => [name, 1 << bit])) as Record<
  (typeof COUNTS)[number],
  number
>;
const STATUS_BITS = Uint8Array.from(
  STATUSES,
  (status) => ({ OPEN: BIT.assumedResolved, RESOLVED: 0, ABANDONED: BIT.abandoned })[status],
);
const ROUTE_BITS = Uint8Array.from(
  ROUTES,
  (route) =>
    ({
      ROBOT_ONLY: 0,
      HUMAN_ONLY: 0,
      ROBOT_TO_HUMAN: BIT.robotToHuman,
      HUMAN_TO_ROBOT: BIT.humanToRobot,
      BACK_AND_FORTH: BIT.robotToHuman | BIT.humanToRobot,
    })[route],
);

/** One block's share of a pivot. */
export interface Tally {
  readonly weight: number;
  /** For each axis, each group's value. */
  readonly keys: readonly (readonly (string | null)[])[];
  /** Each group's COUNTS in turn. */
  readonly counts: Int32Array;
  readonly durations?: BlockDurations;
}

export interface Question {
  readonly axes: readonly Axis[];
  readonly rules: Rules;
  readonly withDurations: boolean;
}

type Facts = Record<'status' | 'route' | 'transfers' | 'reopened', NumberColumn>;

const NOTHING: Tally = { weight: 1, keys: [], counts: new Int32Array() };

export function tallyBlock(reader: CaseReader, block: Block, question: Question): MaybeAsync<Tally> {
  const { axes, rules, withDurations } = question;
  const read = (name: keyof Facts | 'start' | 'durationMs') => reader.source.column(block, name);
  const assumes = rules.silentSinceMs !== null;
  const needed = allOf([
    reader.select(block),
    all(axes.map((axis) => reader.values(block, axis))),
    all([read('status'), read('route'), read('transfers'), read('reopened')]),
    withDurations || assumes ? read('durationMs') : undefined,
    assumes ? read('start') : undefined,
  ]);
  return after(needed, ([selection, columns, [status, route, transfers, reopened], durations, starts]) => {
    if (selection.from === selection.to) return NOTHING;
    const rows = rowsOf(selection);
    const { groupOf, examples } = group(rows, columns);
    const resolved = resolvedRows(rows, status, rules.silentSinceMs, starts, durations);
    const masks = masksOf(rows, resolved, { status, route, transfers, reopened }, rules.maxTransfers);
    const counts = count(masks, groupOf, examples.length);
    const weight = weightOf(block);
    return {
      weight,
      keys: columns.map(({ values, codes }) => examples.map((row) => values[codes[row]])),
      counts,
      durations: withDurations ? durationsOf(counts, rows, groupOf, resolved, durations!, weight) : undefined,
    };
  });
}

export const tallyBytes = ({ keys, counts, durations }: Tally): number =>
  400 + counts.byteLength + (48 * keys.length * counts.length) / COUNTS.length + (durations?.bytes ?? 0);

/** Numbers the combinations of values that occur, an axis at a time, with an example row of each. */
function group(rows: Int32Array, columns: readonly TextColumn[]) {
  const groupOf = new Int32Array(rows.length);
  let examples = rows.length > 0 ? [rows[0]] : [];
  for (const { values, codes } of columns) {
    const combinations = examples.length * values.length;
    // Both hold a group's number plus one. The array is quicker, but grows with the combinations.
    const dense = combinations <= 64 * rows.length ? new Int32Array(combinations) : undefined;
    const sparse = new Map<number, number>();
    examples = [];
    for (let index = 0; index < rows.length; index++) {
      const combination = groupOf[index] * values.length + codes[rows[index]];
      let number = dense ? dense[combination] : (sparse.get(combination) ?? 0);
      if (number === 0) {
        number = examples.push(rows[index]);
        if (dense) dense[combination] = number;
        else sparse.set(combination, number);
      }
      groupOf[index] = number - 1;
    }
  }
  return { groupOf, examples };
}

/** 1 for each row that is resolved, or is assumed to be. An open case's duration runs to its last message. */
function resolvedRows(
  rows: Int32Array,
  { base, codes }: NumberColumn,
  silentSinceMs: number | null,
  starts?: NumberColumn,
  durations?: NumberColumn,
): Uint8Array {
  const resolved = new Uint8Array(rows.length);
  for (let index = 0; index < rows.length; index++)
    resolved[index] = +(base + codes[rows[index]] === RESOLVED);
  if (silentSinceMs === null) return resolved;
  const highest = silentSinceMs - starts!.base - durations!.base;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (base + codes[row] === OPEN && starts!.codes[row] + durations!.codes[row] <= highest)
      resolved[index] = 1;
  }
  return resolved;
}

/**
 * For each row, one bit for each of the COUNTS that it adds to. It works with truth values and never
 * branches on them, since neighbouring cases are unrelated.
 */
function masksOf(rows: Int32Array, resolved: Uint8Array, facts: Facts, maxTransfers: number): Uint8Array {
  const { base: lowestStatus, codes: statuses } = facts.status;
  const { base: lowestRoute, codes: routes } = facts.route;
  const { base: allReopened, codes: reopenings } = facts.reopened;
  const { codes: transfers } = facts.transfers;
  const mostTransfers = (maxTransfers - facts.transfers.base) | 0;
  const ofStatus = STATUS_BITS.subarray(lowestStatus);
  const ofRoute = ROUTE_BITS.subarray(lowestRoute);
  const masks = new Uint8Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const reopened = (allReopened | reopenings[row]) & 1;
    const fewTransfers = ((mostTransfers - transfers[row]) >>> 31) ^ 1;
    const ifResolved =
      BIT.resolved |
      (ofStatus[statuses[row]] & BIT.assumedResolved) |
      ((fewTransfers & ~reopened) * BIT.oneTime);
    masks[index] =
      BIT.cases |
      (resolved[index] * ifResolved) |
      (ofStatus[statuses[row]] & BIT.abandoned) |
      (reopened * BIT.reopened) |
      ofRoute[routes[row]];
  }
  return masks;
}

/** Where groups are large, it counts each mask first, which is one addition for a row in place of eight. */
function count(masks: Uint8Array, groupOf: Int32Array, groups: number): Int32Array {
  const width = COUNTS.length;
  const counts = new Int32Array(groups * width);
  const add = (group: number, mask: number, cases: number) => {
    for (let bit = 0; bit < width; bit++) counts[group * width + bit] += cases & -((mask >> bit) & 1);
  };
  if (groups << width > 4 * masks.length) {
    for (let index = 0; index < masks.length; index++) add(groupOf[index], masks[index], 1);
    return counts;
  }
  const cases = new Int32Array(groups << width);
  for (let index = 0; index < masks.length; index++) cases[(groupOf[index] << width) | masks[index]]++;
  for (let cell = 0; cell < cases.length; cell++) if (cases[cell] > 0) add(cell >> width, cell, cases[cell]);
  return counts;
}

function durationsOf(
  counts: Int32Array,
  rows: Int32Array,
  groupOf: Int32Array,
  resolved: Uint8Array,
  { base, codes }: NumberColumn,
  weight: number,
): BlockDurations {
  const groups = counts.length / COUNTS.length;
  const edges = new Int32Array(groups + 1);
  for (let group = 0; group < groups; group++)
    edges[group + 1] = edges[group] + counts[group * COUNTS.length + 1];
  const next = edges.slice();
  const durationsMs = new Float64Array(edges[groups]);
  for (let index = 0; index < rows.length; index++) {
    if (resolved[index] === 1) durationsMs[next[groupOf[index]]++] = base + codes[rows[index]];
  }
  return new BlockDurations(durationsMs, edges, weight);
}
