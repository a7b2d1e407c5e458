import { Directory } from '../../../src/engine/geofence/directory.js';
import { learnedFence } from '../../../src/engine/geofence/fence.js';
import { Gatherer } from '../../../src/engine/geofence/gather.js';
import { learn } from '../../../src/engine/geofence/learn.js';
import { settingsInEffect } from '../../../src/engine/geofence/settings.js';
import { SHIPMENT } from '../../../src/engine/geofence/shipment.js';
import { Projection } from '../../../src/engine/geofence/sphere.js';

export const MILAN = { latitude: 45.4642, longitude: 9.19 };
export const MINUTE = 60_000;

/** The point so many metres east and north of an origin. */
export const place = (east, north, origin = MILAN) => new Projection(origin).unproject([east, north]);

/** Pings at one point, a minute apart. */
export const stay = (point, startMinute, pings = 10) =>
  Array.from({ length: pings }, (_, index) => ({ ...point, at: (startMinute + index) * MINUTE }));

export const factsOf = ({ stops, pings }) => [
  ...stops.map((location, index) => ({ kind: 'stop', at: null, body: { location, sequence: index + 1 } })),
  ...pings.map(({ at, ...body }) => ({ kind: 'ping', at, body })),
];

export const shipmentOf = (trip) => SHIPMENT.apply(SHIPMENT.empty, factsOf(trip));

export const directoryOf = (addresses) =>
  new Directory(new Map(Object.entries(addresses).map(([location, address]) => [location, { address }])));

/** Learns as the server does, from shipments in memory. */
export function fenceOf(directory, location, shipments, { atMs = 1e15, sampleSize = 0, ...given } = {}) {
  const settings = settingsInEffect({}, given);
  const site = directory.siteOf(location, settings.searchRadiusMeters);
  const gatherer = new Gatherer(site, settings, atMs);
  for (const shipment of shipments) gatherer.add(shipment);
  const learned = learn({ site, settings, sampleSize, pings: gatherer.finish() });
  return { ...learnedFence(directory, location, learned), holds: gatherer.holds };
}
