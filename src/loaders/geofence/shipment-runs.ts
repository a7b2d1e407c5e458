import { setImmediate as nextTurn } from 'node:timers/promises';
import { SHIPMENT, type Shipment } from '../../engine/geofence/shipment.js';
import { all } from '../../engine/maybe-async.js';
import type { View } from '../view.js';

/** Nothing is known of their size before the first have been read. */
const FIRST_RUN = 2;
const GROWTH = 24;
const LONGEST_RUN = 500;
export const PINGS_PER_RUN = 10_000;

/** More shipments than this are read as a scan, which evicts nothing from the cache. */
export const MOST_KEPT = 5000;

export type ShipmentRun = (readonly [id: string, shipment: Shipment])[];

/**
 * Shipments in the order asked for, in runs of about the same number of pings, so that neither memory nor
 * the time between turns of the event loop grows with how many there are.
 */
export async function* shipmentRuns(view: View, ids: readonly string[]): AsyncGenerator<ShipmentRun> {
  const reader = ids.length > MOST_KEPT ? view.scanning() : view;
  for (let start = 0, length = FIRST_RUN; start < ids.length;) {
    const run = ids.slice(start, (start += length));
    const states = all(run.map((id) => reader.state(SHIPMENT, id)));
    const shipments = await states;
    yield run.map((id, index) => [id, shipments[index]]);
    const pings = shipments.reduce((total, { times }) => total + times.length, 1);
    length = Math.min(LONGEST_RUN, GROWTH * length, Math.ceil((length * PINGS_PER_RUN) / pings));
    if (start < ids.length && states === shipments) await nextTurn();
  }
}
