import { addToList } from '../map-of-lists.js';
import { Refusal } from '../refusal.js';
import { admit } from './admission.js';
import type { Fact, NewEvent } from './event.js';
import type { Fold } from './fold.js';
import type { Kind } from './kinds.js';
import { DOMAINS } from './subjects.js';

/** Each key's state after some events, given in the order of their arrival, with duplicates and voids dealt with. */
export function statesOf<State, K extends Kind>(
  fold: Fold<State, K>,
  events: readonly NewEvent[],
): Map<string, State> {
  const emptyLog = { position: 0, recordedMs: 0, events: [], earlyVoids: [] };
  const { outcomes, appended } = admit([{ events, domains: DOMAINS }], emptyLog);
  if (outcomes[0] instanceof Refusal) throw outcomes[0];
  const facts = new Map<string, Fact[]>();
  for (const event of appended) {
    if (event.subject !== fold.subject || event.voidedBy !== null || !fold.kinds.includes(event.kind as K))
      continue;
    addToList(facts, event.key!, event);
  }
  return new Map([...facts].map(([key, own]) => [key, fold.apply(fold.empty, own as Fact<K>[])]));
}
