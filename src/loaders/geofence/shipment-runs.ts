import { setImmediate as nextTurn } from 'node:timers/promises';
import { SHIPMENT, type Shipment } from '../../engine/geofence/shipment.js';
import { all } from '../../engine/maybe-async.js';
import type { View } from '../view.js';

const FIRST_RUN = 16;
const LONGEST_RUN = 500;
const PINGS_PER_RUN = 16_000;

/** More shipments than this are read as a scan, which evicts nothing from the cache. */
const MOST_KEPT = 5000;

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
    length = Math.min(LONGEST_RUN, 8 * length, Math.ceil((length * PINGS_PER_RUN) / pings));
    if (start < ids.length && states === shipments) await nextTurn();
  }
}
