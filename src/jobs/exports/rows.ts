import { eventsOf } from '../../engine/exports/influences.js';
import type { Question } from '../../engine/exports/question.js';
import type { Report, Row } from '../../engine/exports/reports.js';
import { overLimit, shown } from '../../engine/refusal.js';
import { dayRows, hourRows, shopperRows, type Rows } from '../../engine/saturation/rows.js';
import { geofenceRows, visitRows } from '../../loaders/geofence/rows.js';
import { stocksOf } from '../../loaders/inventory.js';
import { overlapped } from '../../loaders/overlapped.js';
import { caseRows } from '../../loaders/resolution/case-rows.js';
import { saturationRows } from '../../loaders/saturation/rows.js';
import { View } from '../../loaders/view.js';
import { eventRows } from './event-rows.js';

type Source = (view: View, question: Question) => AsyncIterable<readonly object[]>;

const saturation =
  (rows: Rows<object>): Source =>
  (view, { interval, timeZone, keys }) =>
    saturationRows(view, rows, interval!, timeZone, keys);

const SOURCES: Record<Report, Source> = {
  INVENTORY: stockRows,
  SATURATION_BY_SHOPPER: saturation(shopperRows),
  SATURATION_BY_DAY: saturation(dayRows),
  SATURATION_BY_HOUR: saturation(hourRows),
  CASES: (view, { interval, keys }) => caseRows(view, interval!, keys),
  GEOFENCES: (view, { at, keys }) => geofenceRows(view, at ?? view.clockMs, keys),
  VISITS: (view, { interval, at, keys }) => visitRows(view, interval!, at ?? view.clockMs, keys),
  EVENTS: (view, question) => eventRows(view, eventsOf(question)),
};

/** A report's rows in order, in batches, from the loaders that answer queries. A replica can serve them. */
export function rowsOf(view: View, question: Question): AsyncIterable<readonly Row[]> {
  const { mirror, profile, position, clockMs } = view;
  // The organisation's settings may have changed since the question was asked.
  const settings = { ...profile.settings, geofence: question.geofence ?? {} };
  const scan = new View(mirror, { ...profile, settings }, position, clockMs, true);
  return SOURCES[question.report](scan, question) as AsyncIterable<readonly Row[]>;
}

async function* stockRows(view: View, { keys, at }: Question) {
  const runs = keys ? [keys] : view.keyRuns('SKU');
  for await (const stocks of overlapped(runs, (skus) => stocksOf(view, skus, { at }))) {
    const rows = [];
    for (const { sku, cells } of stocks) {
      for (const { location, state, quantity } of cells) {
        if (Number.isNaN(quantity))
          throw overLimit(`A quantity of ${shown(sku)} is too large to be exact`, Number.MAX_SAFE_INTEGER);
        rows.push({ sku, location, state, quantity });
      }
    }
    yield rows;
  }
}
