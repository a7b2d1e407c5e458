import { countUpTo } from '../engine/bisect.js';
import type { Fact } from '../engine/log/event.js';
import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import { advance, DAWN_MS, DUSK_MS, type Window } from '../engine/log/windows.js';
import type { LoadedKey } from './load-keys.js';
import { eventBytes } from './mirror.js';

const OWN_BYTES = 250;
const WINDOW_BYTES = 110;
const ALL_TIME = [DAWN_MS, DUSK_MS];

/** A key in the cache. It serves every mark from `since` on, once it has been advanced to that mark. */
export class HeldKey<State, K extends Kind> implements LoadedKey<State> {
  windows: readonly Window<State>[] = [];
  since = 0;
  bytes = OWN_BYTES;
  /** What has happened to the key after `since`, and is applied only when a reader needs it. */
  pending?: Fact[];
  /** Each window's start and end. Bisecting these takes far fewer trips to memory than the windows would. */
  private bounds: readonly number[] = [];
  private states: State[] = [];
  /** The state of a key whose one window covers all time, as most do. */
  private whole?: State;

  constructor(private readonly fold: Fold<State, K>) {}

  /** As `Timeline.prefetch` does, asks for the memory that `stateAt` will need, for many keys at once. */
  static prefetch<State, K extends Kind>(entries: readonly (HeldKey<State, K> | undefined)[]): number {
    let sum = 0;
    for (const entry of entries) if (entry) sum += entry.since;
    for (const entry of entries) if (entry) sum += entry.bounds.length + entry.states.length;
    for (const entry of entries) {
      if (!entry) continue;
      const { bounds, states } = entry;
      sum += bounds[0] + bounds[states.length] + bounds[bounds.length - 1];
      sum += Number(states[states.length >> 1] !== undefined);
    }
    return sum;
  }

  stateAt(atMs: number): State | undefined {
    if (this.whole !== undefined) return this.whole;
    const passed = countUpTo(this.bounds, atMs);
    return passed % 2 === 1 ? this.states[passed >> 1] : undefined;
  }

  /** Takes time only for the windows that differ, which after a write is usually the last. */
  hold({ windows, since }: LoadedKey<State>): void {
    const before = this.windows;
    let head = 0;
    while (head < before.length && before[head] === windows[head]) head++;
    let tail = 0;
    const most = Math.min(before.length, windows.length) - head;
    while (tail < most && before[before.length - 1 - tail] === windows[windows.length - 1 - tail]) tail++;

    const kept = before.length - tail;
    for (let index = head; index < kept; index++) this.bytes -= this.bytesOf(before[index]);
    const bounds: number[] = [];
    const states: State[] = [];
    for (let index = head; index < windows.length - tail; index++) {
      this.bytes += this.bytesOf(windows[index]);
      bounds.push(windows[index].startMs, windows[index].endMs);
      states.push(windows[index].state);
    }
    const isWhole = windows[0]?.startMs === DAWN_MS && windows[0].endMs === DUSK_MS;
    this.bounds = isWhole ? ALL_TIME : spliced(this.bounds, 2 * head, 2 * kept, bounds);
    this.states = spliced(this.states, head, kept, states);
    this.whole = isWhole ? windows[0].state : undefined;
    this.windows = windows;
    this.since = since;
  }

  note(fact: Fact): void {
    (this.pending ??= []).push(fact);
    this.bytes += eventBytes(fact);
  }

  /** Applies the pending facts up to a position, and says whether there were any. */
  advanceTo(position: number): boolean {
    const { pending } = this;
    if (pending === undefined || pending[0].position > position) return false;
    const due = pending.filter((fact) => fact.position <= position);
    this.hold({
      windows: advance(this.fold, this.windows, this.since, due),
      since: due[due.length - 1].position,
    });
    for (const fact of due) this.bytes -= eventBytes(fact);
    this.pending = due.length < pending.length ? pending.slice(due.length) : undefined;
    return true;
  }

  private bytesOf({ state }: Window<State>): number {
    return WINDOW_BYTES + this.fold.sizeBytes(state);
  }
}

/** A new array with no spare room. `toSpliced` takes its items as arguments, of which there is a limit. */
const spliced = <Item>(items: readonly Item[], from: number, to: number, added: Item[]): Item[] =>
  from === 0 && to === items.length ? added.slice() : items.slice(0, from).concat(added, items.slice(to));
