import { countUpTo } from '../bisect.js';
import type { Fact } from '../log/event.js';
import type { Fold } from '../log/fold.js';
import { pack, unpack } from '../log/packing.js';
import type { Interval } from '../time/instant.js';
import { reachOf } from './spans.js';
import { TIMESHEET, type Timesheet } from './timesheet.js';

type Work = 'order' | 'shift';
type Columns = [
  positions: Float64Array,
  starts: Float64Array,
  /** Infinity for an order with no end. */
  ends: Float64Array,
  /** Where the order's id starts in `names`, and 0 for a shift. */
  orders: Uint32Array,
  /** Where the role starts in `names`, and 0 for none. */
  roles: Uint32Array,
];

/** Every order and shift event of one shopper in log order, the replaced and the voided ones too. */
export interface WorkLog {
  readonly columns: Columns;
  /** Each order id and role once, between two NULs. */
  readonly names: string;
  /** From the position of an event to that of its void. */
  readonly voids: ReadonlyMap<number, number>;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * A timesheet forgets what has been replaced, which keeps it small but leaves only a replay to say what was
 * known earlier. This forgets nothing, so its latest state answers for every mark. It is one window of all time.
 */
export const WORK_LOG: Fold<WorkLog, Work> = {
  name: 'work log',
  subject: 'SHOPPER',
  kinds: TIMESHEET.kinds,
  empty: { columns: columnsOfLength(0), names: '\0', voids: new Map() },
  apply: appended,
  sizeBytes: ({ columns, names, voids }) => 900 + 32 * columns[0].length + 2 * names.length + 50 * voids.size,
  codec: {
    encode: ({ columns, names, voids }) => pack([...voids], [encoder.encode(names), ...columns]),
    decode(bytes) {
      const [voids, [names, ...columns]] = unpack<[number, number][], [Uint8Array, ...Columns]>(bytes);
      return { columns, names: decoder.decode(names), voids: new Map(voids) };
    },
  },
  windows: {
    withdraw: (log, voids) => ({
      ...log,
      voids: new Map([...log.voids, ...voids.map((fact) => [fact.voids!, fact.position] as const)]),
    }),
    rewind(log, position) {
      const facts = Array.from({ length: countUpTo(log.columns[0], position) }, (_, row) => factAt(log, row));
      const voids = new Map([...log.voids].filter(([, voidPosition]) => voidPosition <= position));
      return { ...appended(WORK_LOG.empty, facts), voids };
    },
    reopen: (log) => log,
    split: () => undefined,
    openedAt: () => 0,
  },
};

/**
 * The timesheet as it stood at a position, right only within `window`. It folds just the shifts that touch
 * the window, and every event of each order that ever did.
 */
export function timesheetAt(log: WorkLog, position: number, window: Interval): Timesheet {
  const [positions, starts, ends, orders] = log.columns;
  const known = countUpTo(positions, position);
  const touches = (row: number) =>
    starts[row] < window.end && reachOf(starts[row], ends[row]) >= window.start;
  const touching = new Uint8Array(log.names.length);
  for (let row = 0; row < known; row++) if (touches(row)) touching[orders[row]] = 1;
  const facts: Fact<Work>[] = [];
  for (let row = 0; row < known; row++) {
    if (!(orders[row] === 0 ? touches(row) : touching[orders[row]])) continue;
    if ((log.voids.get(positions[row]) ?? Infinity) > position) facts.push(factAt(log, row));
  }
  return TIMESHEET.apply(TIMESHEET.empty, facts);
}

function appended(log: WorkLog, facts: readonly Fact<Work>[]): WorkLog {
  const offsets = new Map<string, number>();
  let length = 1;
  const offsetOf = (name: string | undefined) => {
    if (name === undefined) return 0;
    if (!offsets.has(name)) {
      offsets.set(name, length);
      length += name.length + 1;
    }
    return offsets.get(name)!;
  };
  log.names.split('\0').slice(1, -1).forEach(offsetOf);

  let row = log.columns[0].length;
  const columns = columnsOfLength(row + facts.length);
  columns.forEach((column, index) => column.set(log.columns[index]));
  const [positions, starts, ends, orders, roles] = columns;
  for (const fact of facts) {
    positions[row] = fact.position;
    starts[row] = fact.at;
    ends[row] = fact.body.end ?? Infinity;
    orders[row] = offsetOf(fact.kind === 'order' ? fact.body.order : undefined);
    roles[row++] = offsetOf(fact.body.role);
  }
  return { columns, names: ['', ...offsets.keys(), ''].join('\0'), voids: log.voids };
}

function factAt({ columns, names }: WorkLog, row: number): Fact<Work> {
  const [positions, starts, ends, orders, roles] = columns;
  const [order, end] = [nameAt(names, orders[row]), ends[row] === Infinity ? undefined : ends[row]];
  const body = { order, end, role: nameAt(names, roles[row]) };
  return {
    kind: order ? 'order' : 'shift',
    position: positions[row],
    at: starts[row],
    voids: null,
    body,
  } as Fact<Work>;
}

const nameAt = (names: string, offset: number) =>
  offset === 0 ? undefined : names.slice(offset, names.indexOf('\0', offset));

function columnsOfLength(rows: number): Columns {
  return [
    new Float64Array(rows),
    new Float64Array(rows),
    new Float64Array(rows),
    new Uint32Array(rows),
    new Uint32Array(rows),
  ];
}
