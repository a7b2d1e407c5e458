import DataLoader from 'dataloader';
import type { LoggedEvent } from '../../engine/log/event.js';
import { after, all, type MaybeAsync } from '../../engine/maybe-async.js';
import { overLimit, shown } from '../../engine/refusal.js';
import {
  caseOf,
  FALLBACKS,
  labelOf,
  MENTIONS,
  MESSAGES,
  summarise,
  wholeCase,
  type Case,
} from '../../engine/resolution/case.js';
import { readEventsAt } from '../../store/resolution/messages.js';
import type { Shelf } from '../cache.js';
import { eventBytes, type Mirror } from '../mirror.js';
import type { View } from '../view.js';

const FALLING_BACK = Object.keys(FALLBACKS) as (keyof typeof FALLBACKS)[];

/**
 * One case, straight from its messages. Null when none of them stands. Given the fields that are
 * `wanted`, it looks up no attribute for the others.
 */
export function loadCase(view: View, id: string, wanted?: ReadonlySet<string>): MaybeAsync<Case | null> {
  return after(view.state(MESSAGES, id), (messages) => {
    if (messages.length === 0) return null;
    const stretch = wholeCase(messages);
    const found = caseOf(summarise(id, stretch));
    const filled = FALLING_BACK.map((label) => {
      const { subject, name } = FALLBACKS[label];
      const key = stretch.labels[MENTIONS[subject]];
      if (found[label] !== null || key === undefined || wanted?.has(label) === false) return undefined;
      return after(view.attributes(subject, key), (attributes) => {
        found[label] = labelOf(attributes.filter((each) => each.name === name).map(({ value }) => value));
      });
    });
    return after(all(filled), () => found);
  });
}

/** A case's messages as whole events, with their text. */
export function loadMessages(view: View, id: string, limit: number): MaybeAsync<LoggedEvent[]> {
  return after(view.state(MESSAGES, id), (messages) => {
    if (messages.length > limit) {
      throw overLimit(`case ${shown(id)} has ${messages.length} messages, so page through its events`, limit);
    }
    const events = view.mirror.part(WholeMessages);
    return all(messages.map(({ position }) => events.at(position)));
  });
}

/** A message's `voidedBy` may be out of date here, which is harmless: it is asked for only at marks where it stands. */
class WholeMessages {
  private readonly shelf: Shelf<LoggedEvent>;
  private readonly misses: DataLoader<number, LoggedEvent>;

  constructor(mirror: Mirror) {
    this.shelf = mirror.shelf();
    this.misses = new DataLoader(
      async (positions) => {
        const events = await readEventsAt(mirror.database, mirror.org, positions);
        for (const event of events) this.shelf.set(String(event.position), event, eventBytes(event));
        return events;
      },
      { cache: false, maxBatchSize: 5000 },
    );
  }

  at(position: number): MaybeAsync<LoggedEvent> {
    return this.shelf.get(String(position)) ?? this.misses.load(position);
  }
}
