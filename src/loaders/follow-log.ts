import type { LoggedEvent } from '../engine/log/event.js';
import { Refusal } from '../engine/refusal.js';
import { readEvents } from '../store/events.js';
import type { Ledger } from './ledger.js';
import { RecordedTimes } from './recorded-times.js';
import type { View } from './view.js';

const EVENTS_PER_READ = 500;

/**
 * Every event after a view's position, once and in order, whichever server recorded it, with a view that
 * includes them. While the log is quiet it yields no events, so that the reader sees the clock move. Nothing
 * is queued for a slow reader: it falls behind, and is then served from the database.
 */
export async function* followLog(
  ledger: Ledger,
  start: View,
  signal: AbortSignal,
): AsyncGenerator<{ view: View; events: readonly LoggedEvent[] }> {
  let view = start;
  let { position } = start;
  let last: LoggedEvent | undefined;
  while (!signal.aborted) {
    if (position === view.position) {
      const { mirror } = view;
      view = await ledger.poll();
      const clockMs = last?.recordedMs ?? start.clockMs;
      if (view.mirror !== mirror && !(await view.mirror.part(RecordedTimes).holds({ position, clockMs })))
        throw wentBack();
    }
    const events =
      view.mirror.since(position)?.slice(0, Math.min(view.position - position, EVENTS_PER_READ)) ??
      (await readEvents(view.database, view.org, {
        after: position,
        through: view.position,
        limit: EVENTS_PER_READ,
      }));
    if (events.length === 0 && position < view.position) throw wentBack();
    last = events.at(-1) ?? last;
    position += events.length;
    yield { view, events };
  }
}

const wentBack = () =>
  new Refusal('UNAVAILABLE', 'The database went back to an earlier point; subscribe again without a mark.');
