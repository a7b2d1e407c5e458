import DataLoader from 'dataloader';
import type { LoggedEvent } from '../../engine/log/event.js';
import { after, all, type MaybeAsync } from '../../engine/maybe-async.js';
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
import { readMessages } from '../../store/resolution/messages.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';

const FALLING_BACK = Object.keys(FALLBACKS) as (keyof typeof FALLBACKS)[];

/** One case, straight from its messages. Null when none of them stands. */
export function loadCase(view: View, id: string): MaybeAsync<Case | null> {
  return after(view.state(MESSAGES, id), (messages) => {
    if (messages.length === 0) return null;
    const stretch = wholeCase(messages);
    const found = caseOf(summarise(id, stretch));
    const filled = FALLING_BACK.map((label) => {
      const { subject, name } = FALLBACKS[label];
      const key = stretch.labels[MENTIONS[subject]];
      if (found[label] !== null || key === undefined) return undefined;
      return after(view.attributes(subject, key), (attributes) => (found[label] = labelOf(attributes, name)));
    });
    return after(all(filled), () => found);
  });
}

/** The first `limit` of a case's messages as whole events. Texts can be long, so they are not cached. */
export const loadMessages = (view: View, id: string, limit: number): Promise<LoggedEvent[]> =>
  view.mirror.part(MessageLoader).load({ id, position: view.position, limit });

class MessageLoader extends DataLoader<{ id: string; position: number; limit: number }, LoggedEvent[]> {
  constructor({ database, org }: Mirror) {
    super((wanted) => readMessages(database, org, wanted), { cache: false, maxBatchSize: 1000 });
  }
}
