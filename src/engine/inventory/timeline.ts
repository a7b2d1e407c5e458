import { countUpTo } from '../bisect.js';
import { AVAILABLE } from '../log/kinds.js';
import { pack, unpack } from '../log/packing.js';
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

/** The columns. Time is the first, so that the whole array can be bisected. */
const [AVAILABLE_AFTER, POSITION, QUANTITY, ACTION, COLUMNS] = [1, 2, 3, 4, 5];
/** The numbers that follow the columns. */
const [OPENING_AVAILABLE, OPENED_AT, FIRST_POSITION, LAST_POSITION, TOTALS] = [0, 1, 2, 3, 4];

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let lastRead: { json: Uint8Array; names: Names } | undefined;

/**
 * One window of a SKU's history: its opening stock and its steps, in order of time and then of position.
 *
 * A count or an item move means nothing without the steps before it, so a late step is never added as a
 * delta: the window is worked out again, in time linear in its steps. Each step keeps the running total of
 * available stock, which makes the commonest question one bisection. Anything else replays part of the window.
 * A voided step stays, beside its void, so that the window can be taken back to a mark before the void.
 */
export class Timeline {
  readonly length: number;

  private constructor(
    private readonly numbers: Float64Array,
    /** Stored names stay as JSON, which is a quarter of the size and which the commonest question never reads. */
    private readonly storedNames: Names | Uint8Array,
  ) {
    this.length = (numbers.length - TOTALS) / COLUMNS;
  }

  /** `steps` must be in order. */
  static of(opening: Opening, steps: readonly Step[]): Timeline {
    const { length } = steps;
    const numbers = new Float64Array(length * COLUMNS + TOTALS);
    const actions = new ActionCodes();
    let [first, last] = [Infinity, 0];
    for (let index = 0; index < length; index++) {
      const { atMs, position, quantity, action } = steps[index];
      numbers[index] = atMs;
      numbers[POSITION * length + index] = position;
      numbers[QUANTITY * length + index] = quantity;
      numbers[ACTION * length + index] = actions.codeOf(action);
      first = Math.min(first, position);
      last = Math.max(last, position);
    }
    const tally = new Tally(opening.stock);
    numbers.set([tally.available, opening.position, first, last], length * COLUMNS);
    const timeline = new Timeline(numbers, [opening.stock, actions.list]);
    timeline.play(tally, 0, length, (index) => (numbers[AVAILABLE_AFTER * length + index] = tally.available));
    return timeline;
  }

  static decode(bytes: Uint8Array): Timeline {
    const [, [numbers, names]] = unpack<null, [Float64Array, Uint8Array]>(bytes);
    return new Timeline(numbers, names);
  }

  /**
   * Reads a little of each timeline, so that the processor fetches them all at once and not one after another
   * as they are searched. The sum means nothing, but without it the reads would be optimised away.
   */
  static prefetch(timelines: readonly Timeline[]): number {
    let sum = 0;
    for (const { numbers, length } of timelines) {
      sum += numbers[0] + numbers[length >> 1] + numbers[length] + numbers[length + (length >> 1)];
    }
    return sum;
  }

  encode(): Uint8Array {
    return pack(null, [this.numbers, encoder.encode(JSON.stringify(this.names))]);
  }

  get sizeBytes(): number {
    const names = this.storedNames;
    const nameBytes =
      names instanceof Uint8Array ? names.length : 130 * (entriesOf(names[0]) + names[1].length);
    return 450 + this.numbers.byteLength + nameBytes;
  }

  get opening(): Opening {
    return { stock: this.names[0], position: this.openedAt };
  }

  get openedAt(): number {
    return this.total(OPENED_AT);
  }

  /** The opening of the next window. */
  closing(): Opening {
    const position = Math.max(this.openedAt, this.total(LAST_POSITION));
    return { stock: this.tallyAfter(this.length).stock(), position };
  }

  atMs(index: number): number {
    return this.numbers[index];
  }

  /** How many steps have happened by an instant, those at that very instant included. */
  stepsBy(atMs: number): number {
    return countUpTo(this.numbers, atMs, this.length);
  }

  /** The available stock after some number of steps, at one location or at all. */
  availableAfter(steps: number, location?: string): number {
    if (location !== undefined) return this.tallyAfter(steps).cell(location, AVAILABLE).quantity;
    return steps > 0 ? this.value(AVAILABLE_AFTER, steps - 1) : this.total(OPENING_AVAILABLE);
  }

  tallyAfter(steps: number): Tally {
    const tally = new Tally(this.names[0]);
    this.play(tally, 0, steps);
    return tally;
  }

  /** Applies the steps from one index up to another, less the voided ones. `visit` follows every step. */
  play(tally: Tally, from: number, to: number, visit?: (index: number) => void): void {
    const [, actions] = this.names;
    const voided = actions.some(isVoid) ? this.voidedPositions() : undefined;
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
    if (!previous && this.total(LAST_POSITION) <= position) return this;
    const emptied = this.total(FIRST_POSITION) > position;
    // Most windows after an old mark are empty at it, and one empty window can stand for a run of them.
    if (emptied && previous?.length === 0) return previous;
    const steps = emptied ? [] : this.steps().filter((step) => step.position <= position);
    return Timeline.of(previous?.closing() ?? this.opening, steps);
  }

  private get names(): Names {
    const json = this.storedNames;
    if (!(json instanceof Uint8Array)) return json;
    if (lastRead?.json !== json) lastRead = { json, names: JSON.parse(decoder.decode(json)) as Names };
    return lastRead.names;
  }

  private voidedPositions(): Set<number> {
    return new Set(this.steps().flatMap(({ action, quantity }) => (isVoid(action) ? [quantity] : [])));
  }

  private value(column: number, index: number): number {
    return this.numbers[column * this.length + index];
  }

  private total(which: number): number {
    return this.numbers[COLUMNS * this.length + which];
  }
}

export const entriesOf = ({ cells, items }: Stock): number => cells.length + items.length;

const isVoid = (action: Action) => action[0] === 'void';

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
