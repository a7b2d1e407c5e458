import type { Limits } from '../engine/limits.js';
import type { Mark } from '../engine/log/event.js';
import type { KnownAt } from '../engine/log/mark.js';
import type { Scope } from '../engine/log/scopes.js';
import type { MaybeAsync } from '../engine/maybe-async.js';
import { located } from '../engine/refusal.js';
import type { Ledger } from '../loaders/ledger.js';
import type { View } from '../loaders/view.js';

/** The API key behind a request. */
export interface Caller {
  readonly id: string;
  readonly scopes: readonly Scope[];
}

export interface Context {
  readonly ledger: Ledger;
  /** Pinned after the request arrived, and the same for all its fields. Only a mutation moves it on. */
  view: View;
  readonly caller: Caller;
  readonly limits: Limits;
  /** The mark of the last `record`, which `view` may not reach. */
  written?: Mark;
}

/** The view that a field answers from: the request's own, or the one at the mark in an argument. */
export function viewAt(
  { ledger, view }: Context,
  knownAt: KnownAt | undefined,
  argument = 'knownAt',
): MaybeAsync<View> {
  if (knownAt === undefined) return view;
  const blame = (error: unknown) => {
    throw located(error, argument);
  };
  try {
    const past = ledger.viewAt(view, knownAt);
    return past instanceof Promise ? past.catch(blame) : past;
  } catch (error) {
    return blame(error);
  }
}
