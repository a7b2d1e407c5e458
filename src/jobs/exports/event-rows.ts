import type { EventSelection } from '../../engine/exports/influences.js';
import { eventOf } from '../../engine/log/public-event.js';
import { overlapped } from '../../loaders/overlapped.js';
import type { View } from '../../loaders/view.js';
import { readEventsById } from '../../store/events.js';
import { readReplayable, type Stretch } from '../../store/exports/selections.js';

const POSITIONS_PER_READ = 1000;

/** The selected events in log order. A batch holds at most one long event. */
export async function* eventRows(view: View, selection: EventSelection): AsyncGenerator<object[]> {
  const { database, org, position } = view;
  const read = (stretch: Stretch) => readReplayable(database, org, selection, stretch, position);
  for await (const events of overlapped(stretchesThrough(position), read)) {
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

function* stretchesThrough(position: number): Generator<Stretch> {
  for (let after = 0; after < position; after += POSITIONS_PER_READ) {
    yield { after, through: Math.min(after + POSITIONS_PER_READ, position) };
  }
}
