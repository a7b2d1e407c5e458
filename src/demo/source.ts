import type { EventInput } from '../engine/log/event-input.js';
import type { Random } from '../engine/random.js';

export const DEMO_ZONE = 'Europe/Rome';

export interface DemoEvent {
  /** Instants may be in milliseconds. */
  readonly input: EventInput;
  /** When it reached the log, which for a late event is well after its own time. One yet to arrive is left out. */
  readonly arrivedMs: number;
}

/** One domain's part of the demo business, in any order, for the weeks that end now. */
export type DemoSource = (random: Random, nowMs: number) => Iterable<DemoEvent>;
