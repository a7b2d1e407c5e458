import { addToList } from '../map-of-lists.js';
import { Refusal, shown } from '../refusal.js';
import type { LoggedEvent, NewEvent } from './event.js';
import { DOMAIN_OF, type Domain } from './subjects.js';

/** One caller's events, which are recorded all or not at all. */
export interface Batch {
  readonly events: readonly NewEvent[];
  /** What the caller may write, and so what its voids may withdraw. */
  readonly domains: readonly Domain[];
}

/** A void whose target has not arrived. */
export interface EarlyVoid {
  readonly target: string;
  readonly position: number;
  readonly domains: readonly Domain[];
}

/** What the log holds that bears on some batches. */
export interface Prior {
  readonly position: number;
  readonly recordedMs: number;
  /** Logged events with the id of a new event, or of a new void's target. */
  readonly events: readonly LoggedEvent[];
  /** Voids that wait for the id of a new event, in log order. */
  readonly earlyVoids: readonly EarlyVoid[];
}

export interface Outcome {
  readonly recorded: number;
  readonly duplicates: number;
  /** How many of the duplicates repeat an event that has been voided. */
  readonly voidedDuplicates: number;
  /** The head of the log once this batch is in. */
  readonly position: number;
}

export interface Admission {
  readonly outcomes: (Outcome | Refusal)[];
  readonly appended: LoggedEvent[];
  /** The voids that are still waiting: those of `Prior`, less the ones met, plus new ones. */
  readonly earlyVoids: EarlyVoid[];
}

type Placed = { -readonly [Field in keyof LoggedEvent]: LoggedEvent[Field] };

/**
 * Decides what batches add to the log: drops duplicates, refuses a batch that reuses an id for other
 * content, numbers the rest, and pairs voids with their targets. A refused batch affects no other.
 */
export function admit(batches: readonly Batch[], prior: Prior): Admission {
  const byId = new Map<string, Placed>(prior.events.map((event) => [event.id, { ...event }]));
  const waiting = new Map<string, EarlyVoid[]>();
  const wait = (early: EarlyVoid) => addToList(waiting, early.target, early);
  prior.earlyVoids.forEach(wait);
  const appended: Placed[] = [];

  const outcomes = batches.map(({ events, domains }): Outcome | Refusal => {
    const start = appended.length;
    let voidedDuplicates = 0;
    for (const event of events) {
      const seen = byId.get(event.id);
      if (!seen) {
        const { id, kind, subject, key, at, body } = event;
        const position = prior.position + appended.length + 1;
        const placed = {
          id,
          kind,
          subject,
          key,
          at,
          body,
          position,
          recordedMs: prior.recordedMs,
          voids: null,
          voidedBy: null,
        };
        appended.push(placed);
        byId.set(id, placed);
      } else if (!sameContent(seen, event)) {
        for (const { id } of appended.splice(start)) byId.delete(id);
        return conflict(event.id);
      } else if (seen.voidedBy !== null) voidedDuplicates++;
    }

    for (const event of appended.slice(start)) {
      if (waiting.size > 0) {
        event.voidedBy =
          waiting.get(event.id)?.find((early) => mayVoid(early.domains, event))?.position ?? null;
        waiting.delete(event.id);
      }
      if (event.kind !== 'void') continue;
      const targetId = (event as LoggedEvent<'void'>).body.event;
      const target = byId.get(targetId);
      if (!target || target.position > event.position)
        wait({ target: targetId, position: event.position, domains });
      else if (target.voidedBy === null && mayVoid(domains, target)) {
        target.voidedBy = event.position;
        Object.assign(event, {
          subject: target.subject,
          key: target.key,
          at: target.at,
          voids: target.position,
        });
      }
    }
    const recorded = appended.length - start;
    const position = prior.position + appended.length;
    return { recorded, duplicates: events.length - recorded, voidedDuplicates, position };
  });
  return { outcomes, appended: appended as LoggedEvent[], earlyVoids: [...waiting.values()].flat() };
}

function sameContent(seen: Placed, event: NewEvent): boolean {
  return (
    seen.kind === event.kind &&
    (event.kind === 'void' || (seen.key === event.key && seen.at === event.at)) &&
    JSON.stringify(seen.body) === JSON.stringify(event.body)
  );
}

const mayVoid = (domains: readonly Domain[], target: Placed): boolean =>
  target.kind !== 'void' && domains.includes(DOMAIN_OF[target.subject!]);

const conflict = (id: string) =>
  new Refusal(
    'ID_CONFLICT',
    `The id ${shown(id)} was given before to an event with other content, so nothing of this batch was recorded. ` +
      'To correct an event, void it and record the correction under a new id.',
    { id },
  );
