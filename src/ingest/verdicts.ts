import { admit } from '../engine/log/admission.js';
import type { LoggedEvent, NewEvent } from '../engine/log/event.js';
import { Refusal, shown } from '../engine/refusal.js';

export type Verdict = 'new' | 'duplicate' | 'voided' | 'conflict';

/** What recording each event in turn would do, given the logged events that have their ids. */
export function verdictsOn(events: readonly NewEvent[], logged: readonly LoggedEvent[]): Verdict[] {
  // With no domains, a void among the events withdraws nothing here.
  const batches = events.map((event) => ({ events: [event], domains: [] }));
  const { outcomes } = admit(batches, { position: 0, recordedMs: 0, events: logged, earlyVoids: [] });
  return outcomes.map((outcome) => {
    if (outcome instanceof Refusal) return 'conflict';
    return outcome.recorded > 0 ? 'new' : outcome.voidedDuplicates > 0 ? 'voided' : 'duplicate';
  });
}

export const conflictCause = (id: string): string =>
  `the id ${shown(id)} was given before to an event with other content.`;
