import { countUpTo } from '../bisect.js';
import { AVAILABLE } from '../log/kinds.js';
import { Tally, type Action, type Stock } from './tally.js';

/** Where a SKU stood when a window opened. */
export interface Opening extends Stock {
  readonly available: number | null;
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

/** Time is the first column, so that the whole array can be bisected. */
const [AVAILABLE_AFTER, POSITION, QUANTITY, ACTION, COLUMNS] = [1, 2, 3, 4, 5];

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

  constructor(
    readonly opening: Opening,
    /** The distinct actions, in order of first use. */
    readonly actions: readonly Action[],
    /** Whole columns, one after another. */
    readonly columns: Float64Array,
  ) {
    this.length = columns.length / COLUMNS;
  }

  /** `steps` must be in order. */
  static of(opening: Opening, steps: readonly Step[]): Timeline {
    const { length } = steps;
    const columns = new Float64Array(length * COLUMNS);
    const actions: Action[] = [];
    const byIdentity = new Map<Action, number>();
    const byContent = new Map<string, number>();
    for (let index = 0; index < length; index++) {
      const { atMs, position, quantity, action } = steps[index];
      let code = byIdentity.get(action);
      if (code === undefined) {
        // Keys and states hold no NUL and are never empty, so joining loses nothing.
        const content = action.join('\0');
        code = byContent.get(content) ?? actions.push(action) - 1;
        byContent.set(content, code);
        byIdentity.set(action, code);
      }
      columns[index] = atMs;
      columns[POSITION * length + index] = position;
      columns[QUANTITY * length + index] = quantity;
      columns[ACTION * length + index] = code;
    }
    const timeline = new Timeline(opening, actions, columns);
    const tally = new Tally(opening);
    timeline.play(tally, 0, length, (index) => (columns[AVAILABLE_AFTER * length + index] = tally.available));
    return timeline;
  }

  atMs(index: number): number {
    return this.columns[index];
  }

  /** How many steps have happened by an instant, those at that very instant included. */
  stepsBy(atMs: number): number {
    return countUpTo(this.columns, atMs, this.length);
  }

  /** The available stock after some number of steps, at one location or at all. */
  availableAfter(steps: number, location?: string): number {
    if (location !== undefined) return this.tallyAfter(steps).cell(location, AVAILABLE).quantity;
    return steps > 0 ? this.value(AVAILABLE_AFTER, steps - 1) : (this.opening.available ?? NaN);
  }

  tallyAfter(steps: number): Tally {
    const tally = new Tally(this.opening);
    this.play(tally, 0, steps);
    return tally;
  }

  /** Applies the steps from one index up to another, less the voided ones. `visit` follows every step. */
  play(tally: Tally, from: number, to: number, visit?: (index: number) => void): void {
    const voided = this.voidedPositions();
    for (let index = from; index < to; index++) {
      if (!voided?.has(this.value(POSITION, index))) {
        tally.apply(this.actions[this.value(ACTION, index)], this.value(QUANTITY, index), this.atMs(index));
      }
      visit?.(index);
    }
  }

  steps(from = 0, to = this.length): Step[] {
    const steps: Step[] = [];
    for (let index = from; index < to; index++) {
      steps.push({
        atMs: this.atMs(index),
        position: this.value(POSITION, index),
        action: this.actions[this.value(ACTION, index)],
        quantity: this.value(QUANTITY, index),
      });
    }
    return steps;
  }

  /** The opening of the next window. */
  closing(): Opening {
    const tally = this.tallyAfter(this.length);
    let { position } = this.opening;
    for (let index = 0; index < this.length; index++)
      position = Math.max(position, this.value(POSITION, index));
    return { ...tally.stock(), available: tally.available, position };
  }

  private voidedPositions(): Set<number> | undefined {
    if (!this.actions.some(isVoid)) return undefined;
    return new Set(this.steps().flatMap(({ action, quantity }) => (isVoid(action) ? [quantity] : [])));
  }

  private value(column: number, index: number): number {
    return this.columns[column * this.length + index];
  }
}

const isVoid = (action: Action) => action[0] === 'void';
