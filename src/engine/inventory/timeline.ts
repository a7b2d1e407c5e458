import { AVAILABLE } from '../log/kinds.js';
import { countAtMost, endOf, lengthOf, packNarrow, valueAt, type NarrowColumns } from './narrow-columns.js';
import { Tally, type Action, type Stock } from './tally.js';

/** Where a SKU stood when a window opened. */
export interface Opening {
  readonly stock: Stock;
  /** The highest position among the steps before the window; 0 when there are none. */
  readonly position: number;
}

export interface Step {
  readonly atMs: number;
  readonly position: number;
  readonly action: Action;
  /** For a void, the position of the step that it withdraws. */
  readonly quantity: number;
}

/** The opening stock, and the distinct actions in order of first use. */
type Names = readonly [stock: Stock, actions: readonly Action[]];

/** The columns. The first two answer the commonest question, and `AVAILABLE_AFTER` starts with the opening. */
const [TIME, AVAILABLE_AFTER, POSITION, QUANTITY, ACTION, BOUNDS] = [0, 1, 2, 3, 4, 5];
/** The positions in `BOUNDS`. */
const [OPENED_AT, FIRST_POSITION, LAST_POSITION] = [0, 1, 2];

/** One line of the processor's cache. The list of columns takes the first two. */
const LINE_BYTES = 64;

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let lastRead: { columns: NarrowColumns; names: Names } | undefined;

/**
 * One window of a SKU's history: its opening stock and its steps, in order of time and then of position.
 *
 * A count or an item move means nothing without the steps before it, so a late step is never added as a
 * delta: the window is worked out again, in time linear in its steps. Each step keeps the running total of
 * available stock, which makes the commonest question one bisection. Anything else replays part of the window.
 * A voided step stays, beside its void, so that the window can be taken back to a mark before the void.
 */
export class Timeline {
  private constructor(
    private readonly columns: NarrowColumns,
    /** A stored window's names follow its columns as JSON, which is a quarter of the size and seldom read. */
    private readonly ownNames?: Names,
  ) {}

  /** `steps` must be in order. */
  static of(opening: Opening, steps: readonly Step[]): Timeline {
    const tally = new Tally(opening.stock);
    const voided = voidedAmong(steps);
    const actions = new ActionCodes();
    const columns: number[][] = [[], [tally.available], [], [], []];
    let [first, last] = [Infinity, 0];
    for (const { atMs, position, quantity, action } of steps) {
      if (!voided?.has(position)) tally.apply(action, quantity, atMs);
      columns[TIME].push(atMs);
      columns[AVAILABLE_AFTER].push(tally.available);
      columns[POSITION].push(position);
      columns[QUANTITY].push(quantity);
      columns[ACTION].push(actions.codeOf(action));
      first = Math.min(first, position);
      last = Math.max(last, position);
    }
    columns[BOUNDS] = [opening.position, first, last];
    return new Timeline(packNarrow(columns), [opening.stock, actions.list]);
  }

  /** Copies the bytes, so that keeping the window pins no pool of Node's. */
  static decode(bytes: Uint8Array): Timeline {
    return new Timeline(new DataView(new Uint8Array(bytes).buffer));
  }

  /**
   * Reads a little of each timeline, so that the processor fetches them all at once and not one after another
   * as they are searched. The sum means nothing, but without it the reads would be optimised away.
   */
  static prefetch(timelines: readonly Timeline[]): number {
    let sum = 0;
    for (const { columns } of timelines) sum += endOf(columns, TIME) + endOf(columns, BOUNDS);
    for (const { columns } of timelines) {
      const end = endOf(columns, AVAILABLE_AFTER);
      const step = Math.max(LINE_BYTES, end >> 3);
      for (let at = 2 * LINE_BYTES; at < end; at += step) sum += columns.getUint8(at);
    }
    return sum;
  }

  encode(): Uint8Array {
    const own = new Uint8Array(this.columns.buffer);
    if (!this.ownNames) return own;
    const names = encoder.encode(JSON.stringify(this.ownNames));
    const bytes = new Uint8Array(own.length + names.length);
    bytes.set(own);
    bytes.set(names, own.length);
    return bytes;
  }

  get length(): number {
    return lengthOf(this.columns, TIME);
  }

  get sizeBytes(): number {
    const names = this.ownNames;
    return 330 + this.columns.byteLength + (names ? 130 * (entriesOf(names[0]) + names[1].length) : 0);
  }

  get opening(): Opening {
    return { stock: this.names[0], position: this.openedAt };
  }

  get openedAt(): number {
    return this.value(BOUNDS, OPENED_AT);
  }

  /** The opening of the next window. */
  closing(): Opening {
    const position = Math.max(this.openedAt, this.value(BOUNDS, LAST_POSITION));
    return { stock: this.tallyAfter(this.length).stock(), position };
  }

  atMs(index: number): number {
    return this.value(TIME, index);
  }

  /** How many steps have happened by an instant, those at that very instant included. */
  stepsBy(atMs: number): number {
    return countAtMost(this.columns, TIME, atMs);
  }

  /** The available stock after some number of steps, at one location or at all. */
  availableAfter(steps: number, location?: string): number {
    if (location !== undefined) return this.tallyAfter(steps).cell(location, AVAILABLE).quantity;
    return this.value(AVAILABLE_AFTER, steps);
  }

  tallyAfter(steps: number): Tally {
    const tally = new Tally(this.names[0]);
    this.play(tally, 0, steps);
    return tally;
  }

  /** Applies the steps from one index up to another, less the voided ones. `visit` follows every step. */
  play(tally: Tally, from: number, to: number, visit?: (index: number) => void): void {
    const [, actions] = this.names;
    const voided = actions.some(isVoid) ? voidedAmong(this.steps()) : undefined;
    for (let index = from; index < to; index++) {
      if (!voided?.has(this.value(POSITION, index))) {
        tally.apply(actions[this.value(ACTION, index)], this.value(QUANTITY, index), this.atMs(index));
      }
      visit?.(index);
    }
  }

  steps(from = 0, to = this.length): Step[] {
    const [, actions] = this.names;
    const steps: Step[] = [];
    for (let index = from; index < to; index++) {
      steps.push({
        atMs: this.atMs(index),
        position: this.value(POSITION, index),
        action: actions[this.value(ACTION, index)],
        quantity: this.value(QUANTITY, index),
      });
    }
    return steps;
  }

  /** The steps recorded by a position, opening where `previous` closes if that is given. */
  rewound(position: number, previous?: Timeline): Timeline {
    if (!previous && this.value(BOUNDS, LAST_POSITION) <= position) return this;
    const emptied = this.value(BOUNDS, FIRST_POSITION) > position;
    // Most windows after an old mark are empty at it, and one empty window can stand for a run of them.
    if (emptied && previous?.length === 0) return previous;
    const steps = emptied ? [] : this.steps().filter((step) => step.position <= position);
    return Timeline.of(previous?.closing() ?? this.opening, steps);
  }

  private get names(): Names {
    const { columns, ownNames } = this;
    if (ownNames) return ownNames;
    if (lastRead?.columns !== columns) {
      const json = decoder.decode(new Uint8Array(columns.buffer, endOf(columns, BOUNDS)));
      lastRead = { columns, names: JSON.parse(json) as Names };
    }
    return lastRead.names;
  }

  private value(column: number, index: number): number {
    return valueAt(this.columns, column, index);
  }
}

export const entriesOf = ({ cells, items }: Stock): number => cells.length + items.length;

const isVoid = (action: Action) => action[0] === 'void';

function voidedAmong(steps: readonly Step[]): Set<number> | undefined {
  const voids = steps.filter(({ action }) => isVoid(action));
  return voids.length > 0 ? new Set(voids.map(({ quantity }) => quantity)) : undefined;
}

class ActionCodes {
  readonly list: Action[] = [];
  private readonly byIdentity = new Map<Action, number>();
  private readonly byContent = new Map<string, number>();

  codeOf(action: Action): number {
    let code = this.byIdentity.get(action);
    if (code !== undefined) return code;
    // Keys and states hold no NUL and are never empty, so joining loses nothing.
    const content = action.join('\0');
    code = this.byContent.get(content) ?? this.list.push(action) - 1;
    this.byContent.set(content, code);
    this.byIdentity.set(action, code);
    return code;
  }
}
