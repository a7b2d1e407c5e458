import { offsetMeters, type Fence } from '../../engine/geofence/fence.js';
import { settingsInEffect } from '../../engine/geofence/settings.js';
import { compareText } from '../../engine/text-order.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { directoryAt } from './directories.js';
import { addFences } from './fences.js';
import { replay, shipmentsStarting } from './replay.js';

const LOCATIONS_PER_RUN = 256;

export type GeofenceRow = ReturnType<typeof geofenceRow>;
export type VisitRow = ReturnType<typeof visitRowsOf>[number];

/** The GEOFENCES report: the given locations, or every one that has an address, in order of key. */
export async function* geofenceRows(
  view: View,
  atMs: number,
  keys?: readonly string[],
): AsyncGenerator<GeofenceRow[]> {
  const question = { settings: settingsInEffect(view.settings.geofence), atMs };
  const locations = [...new Set(keys ?? (await directoryAt(view)).locations.keys())].sort(compareText);
  for (let start = 0; start < locations.length; start += LOCATIONS_PER_RUN) {
    const fences = await addFences(
      view,
      new Map(),
      locations.slice(start, start + LOCATIONS_PER_RUN),
      question,
    );
    yield [...fences.values()].map(geofenceRow);
  }
}

/** The VISITS report: each stop of each shipment whose first ping is in the range, by shipment and sequence. */
export async function* visitRows(
  view: View,
  range: Interval,
  fencesAtMs: number,
  keys?: readonly string[],
): AsyncGenerator<VisitRow[]> {
  const settings = settingsInEffect(view.settings.geofence);
  const fences = new Map<string, Fence>();
  for await (const run of shipmentsStarting(view, range, keys)) {
    const locations = run.flatMap(([, { stops }]) => stops.map(({ location }) => location));
    await addFences(view, fences, locations, { settings, atMs: fencesAtMs });
    yield run.flatMap(([id, shipment]) => visitRowsOf(id, replay(shipment, fences, settings)));
  }
}

const placeOf = ({ status, address }: Fence) => ({
  status,
  latitude: address?.latitude ?? null,
  longitude: address?.longitude ?? null,
});

function geofenceRow(fence: Fence) {
  const { location, name, outline, evidence } = fence;
  return {
    location,
    name,
    ...placeOf(fence),
    centerLatitude: outline?.center.latitude ?? null,
    centerLongitude: outline?.center.longitude ?? null,
    areaSquareMeters: outline?.areaSquareMeters ?? null,
    offsetMeters: offsetMeters(fence),
    shipments: evidence?.shipments ?? null,
    pings: evidence?.pings ?? null,
    geometry: outline?.geometry ?? null,
  };
}

const visitRowsOf = (shipment: string, { stops, outOfOrder }: ReturnType<typeof replay>) =>
  stops.map(({ fence, ...stop }) => ({ shipment, ...stop, outOfOrder, ...placeOf(fence) }));
