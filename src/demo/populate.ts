import { eventFromInput } from '../engine/log/event-input.js';
import { Random } from '../engine/random.js';
import { build } from '../jobs/builder.js';
import { backdateLog } from '../store/backdate.js';
import type { Database } from '../store/database.js';
import { LogWriter } from '../store/log-writer.js';
import { changeOrganisation } from '../store/organisations.js';
import { geofenceDemo } from './geofence.js';
import { inventoryDemo } from './inventory.js';
import { resolutionDemo } from './resolution.js';
import { saturationDemo } from './saturation.js';
import { DEMO_ZONE } from './source.js';

const SOURCES = [inventoryDemo, saturationDemo, resolutionDemo, geofenceDemo];
const EVENTS_PER_COMMIT = 10_000;

/** Fills an empty organisation with a business generated from a seed, as though it had been recorded live. */
export async function populateDemo(database: Database, org: number, { seed = 1, nowMs = Date.now() } = {}) {
  const events = SOURCES.flatMap((source, index) => [
    ...source(new Random(seed * SOURCES.length + index), nowMs),
  ])
    .filter(({ arrivedMs }) => arrivedMs <= nowMs)
    .sort((a, b) => a.arrivedMs - b.arrivedMs);

  await changeOrganisation(database, org, { timeZone: DEMO_ZONE });
  const writer = new LogWriter(database, org);
  for (let from = 0; from < events.length; from += EVENTS_PER_COMMIT) {
    await writer.record(
      events.slice(from, from + EVENTS_PER_COMMIT).map(({ input }) => eventFromInput(input)),
    );
  }
  await backdateLog(
    database,
    org,
    events.map(({ arrivedMs }) => Math.floor(arrivedMs)),
  );
  await build(database, org);
}
