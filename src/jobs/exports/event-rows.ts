import type { EventSelection } from '../../engine/exports/influences.js';
import { eventOf } from '../../engine/log/public-event.js';
import type { View } from '../../loaders/view.js';
import { readEventsById } from '../../store/events.js';
import { readReplayable } from '../../store/exports/selections.js';

const POSITIONS_PER_READ = 4000;

/** The selected events in log order. Each page is read while the one before it is being written out. */
export async function* eventRows(view: View, selection: EventSelection): AsyncGenerator<object[]> {
  const { database, org, position } = view;
  const read = (after: number) => {
    const through = Math.min(after + POSITIONS_PER_READ, position);
    const page = readReplayable(database, org, selection, { after, through }, position);
    page.catch(() => 'heard of when its turn comes');
    return page;
  };
  if (position === 0) return;
  let next = read(0);
  for (let after = 0; after < position; after += POSITIONS_PER_READ) {
    const events = await next;
    if (after + POSITIONS_PER_READ < position) next = read(after + POSITIONS_PER_READ);
    let rows = [];
    for (const event of events) {
      const isLong = event.body === null;
      rows.push(eventOf(isLong ? (await readEventsById(database, org, [event.id]))[0] : event, view));
      if (!isLong) continue;
      yield rows;
      rows = [];
    }
    yield rows;
  }
}
