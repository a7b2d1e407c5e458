import { arrivedVoid, type Fact, type LoggedEvent } from './event.js';
import type { AnyFold, Fold } from './fold.js';
import type { Kind } from './kinds.js';

/** A key's state for the time from `startMs` up to `endMs`. A fold without windows has one, for all time. */
export interface Window<State> {
  readonly startMs: number;
  readonly endMs: number;
  readonly state: State;
}

export const DAWN_MS = Number.MIN_SAFE_INTEGER;
export const DUSK_MS = Number.MAX_SAFE_INTEGER;

export const allTime = <State>(state: State): Window<State>[] => [
  { startMs: DAWN_MS, endMs: DUSK_MS, state },
];

/** Whether an event of the fold's subject can change its state. */
export function concerns(fold: AnyFold, event: LoggedEvent): boolean {
  if (event.kind !== 'void') return fold.kinds.includes(event.kind) && !arrivedVoid(event);
  return event.voids !== null && (!fold.windows || event.at !== null);
}

/**
 * Adds facts to some of a key's windows, which are in time order and hold its events up to `position`.
 * The cache, a cold read and the snapshot builder all move forward through this one function.
 *
 * A fact changes the opening of every later window. Such a window is reopened from its neighbour (or from
 * `previous`, which has had these facts already), and dropped when that neighbour is missing. A fold with
 * no windows cannot take back what it has applied, so a void of an older event drops its state too.
 */
export function advance<State, K extends Kind>(
  fold: Fold<State, K>,
  windows: readonly Window<State>[],
  position: number,
  facts: readonly Fact[],
  previous?: Window<State>,
): readonly Window<State>[] {
  if (facts.length === 0 || windows.length === 0) return windows;
  if (!fold.windows) {
    const voided = new Set(facts.filter(isVoid).map(({ voids }) => voids!));
    if ([...voided].some((target) => target <= position)) return [];
    const standing = voided.size
      ? facts.filter((fact) => !isVoid(fact) && !voided.has(fact.position))
      : facts;
    return allTime(fold.apply(windows[0].state, standing as Fact<K>[]));
  }

  const earliestMs = earliestOf(facts);
  const untouched = windows.findLastIndex(({ endMs }) => endMs <= earliestMs) + 1;
  const [advanced, touched] = [windows.slice(0, untouched), windows.slice(untouched)];
  const shares = shareOut(touched, facts);
  for (const [index, { startMs, endMs, state: before }] of touched.entries()) {
    let state = before;
    if (earliestMs < startMs) {
      if (previous?.endMs !== startMs) break;
      state = fold.windows.reopen(state, previous.state);
    }
    state = applyWithin(fold, state, shares[index]);
    const parts = (state !== before && fold.windows.split(state)) || [{ startMs, state }];
    for (const [nth, part] of parts.entries()) {
      previous = {
        startMs: nth ? part.startMs : startMs,
        endMs: parts[nth + 1]?.startMs ?? endMs,
        state: part.state,
      };
      advanced.push(previous);
    }
  }
  return advanced;
}

/** Takes windows back to an earlier position. The first of each unbroken run must have opened by then. */
export function rewind<State, K extends Kind>(
  fold: Fold<State, K>,
  windows: readonly Window<State>[],
  position: number,
): Window<State>[] {
  const windowing = fold.windows!;
  let previous: State | undefined;
  return windows.map(({ startMs, endMs, state }) => {
    previous = windowing.rewind(state, position, windowing.openedAt(state) > position ? previous : undefined);
    return { startMs, endMs, state: previous };
  });
}

/** The windows from one instant to another as they stood at an earlier position, if enough of them is there. */
export function spanningAt<State, K extends Kind>(
  fold: Fold<State, K>,
  windows: readonly Window<State>[],
  position: number,
  fromMs: number,
  toMs: number,
): Window<State>[] | undefined {
  const first = indexAt(windows, fromMs);
  let opened = first;
  while (opened >= 0 && fold.windows!.openedAt(windows[opened].state) > position) opened--;
  const run = opened >= 0 ? spanning(windows, windows[opened].startMs, toMs) : undefined;
  return run && rewind(fold, run, position).slice(first - opened);
}

/** Adds facts and voids that all lie within one window. */
export function applyWithin<State, K extends Kind>(
  fold: Fold<State, K>,
  state: State,
  facts: readonly Fact[],
): State {
  const voids = facts.filter(isVoid);
  if (voids.length < facts.length)
    state = fold.apply(state, facts.filter((fact) => !isVoid(fact)) as Fact<K>[]);
  return voids.length > 0 ? fold.windows!.withdraw(state, voids) : state;
}

/** The facts that fall in each window. */
export function shareOut(windows: readonly Window<unknown>[], facts: readonly Fact[]): Fact[][] {
  const shares = windows.map((): Fact[] => []);
  for (const fact of facts) shares[indexAt(windows, fact.at!)]?.push(fact);
  return shares;
}

/** The index of the window that holds an instant, or -1. */
export function indexAt(windows: readonly Window<unknown>[], atMs: number): number {
  let low = 0;
  let high = windows.length - 1;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    if (atMs < windows[middle].startMs) high = middle - 1;
    else if (atMs >= windows[middle].endMs) low = middle + 1;
    else return middle;
  }
  return -1;
}

/** The unbroken run of windows from one instant to another, both included, if it is all there. */
export function spanning<State>(
  windows: readonly Window<State>[],
  fromMs: number,
  toMs: number,
): Window<State>[] | undefined {
  const first = indexAt(windows, fromMs);
  const last = indexAt(windows, toMs);
  if (first < 0 || last < 0) return undefined;
  const run = windows.slice(first, last + 1);
  return run.every((window, index) => index === 0 || run[index - 1].endMs === window.startMs)
    ? run
    : undefined;
}

/** Two selections of the same key's windows as one. Where they were cut differently, `added` wins. */
export function merged<State>(
  held: readonly Window<State>[],
  added: readonly Window<State>[],
): Window<State>[] {
  const all: Window<State>[] = [];
  let next = 0;
  for (const window of added) {
    for (; next < held.length && held[next].startMs < window.endMs; next++) {
      if (held[next].endMs <= window.startMs) all.push(held[next]);
    }
    all.push(window);
  }
  return all.concat(held.slice(next));
}

export const earliestOf = (facts: readonly Fact[]): number =>
  facts.reduce((earliest, { at }) => Math.min(earliest, at ?? DAWN_MS), DUSK_MS);

const isVoid = (fact: Fact): fact is Fact<'void'> => fact.kind === 'void';
