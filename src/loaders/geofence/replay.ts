import { Evaluation } from '../../engine/geofence/evaluation.js';
import { regionOf, type Fence } from '../../engine/geofence/fence.js';
import type { GeofenceSettings } from '../../engine/geofence/settings.js';
import type { Shipment } from '../../engine/geofence/shipment.js';
import { isOutOfOrder, replayStops } from '../../engine/geofence/visits.js';
import type { Interval } from '../../engine/time/instant.js';
import { readShipmentsDuring } from '../../store/geofence/spans.js';
import type { View } from '../view.js';
import { addFences } from './fences.js';
import { Rosters } from './rosters.js';
import { shipmentRuns, type ShipmentRun } from './shipment-runs.js';

export interface EvaluationQuestion {
  readonly range: Interval;
  readonly locations?: readonly string[];
  readonly circleMeters: readonly number[];
  readonly settings: GeofenceSettings;
  readonly mostExamples: number;
}

/** A shipment's stops with their visits and their fences. */
export function replay(shipment: Shipment, fences: ReadonlyMap<string, Fence>, settings: GeofenceSettings) {
  const regionAt = (location: string) => regionOf(fences.get(location)!, settings.fallbackRadiusMeters);
  const replayed = replayStops(shipment, shipment.stops, regionAt, settings.minDwellSeconds);
  const stops = replayed.map(({ sequence, location, visit }) => ({
    sequence,
    location,
    visited: visit !== null,
    arrivedAt: visit && visit.arrivedAt,
    departedAt: visit && visit.departedAt,
    fence: fences.get(location)!,
  }));
  return { stops, outOfOrder: isOutOfOrder(replayed) };
}

/** Replays the shipments that start in a range against the fences as they were just before it. */
export async function evaluate(view: View, question: EvaluationQuestion): Promise<Evaluation> {
  const { range, locations, settings } = question;
  const evaluation = new Evaluation(settings, question.circleMeters, question.mostExamples);
  const rosters =
    locations && (await Promise.all(locations.map((key) => view.mirror.part(Rosters).shipmentsOf(key))));
  const wanted = locations && new Set(locations);
  const stopsOf = ({ stops }: Shipment) =>
    wanted ? stops.filter(({ location }) => wanted.has(location)) : stops;
  const fences = new Map<string, Fence>();
  for await (const run of shipmentsStarting(view, range, rosters?.flat())) {
    const visited = run.flatMap(([, shipment]) => stopsOf(shipment).map(({ location }) => location));
    await addFences(view, fences, visited, { settings, atMs: range.start - 1 });
    for (const [id, shipment] of run) {
      const stops = stopsOf(shipment);
      if (!wanted || stops.length > 0) evaluation.add(id, shipment, stops, fences);
    }
  }
  return evaluation;
}

/** In order of key, the shipments whose first ping is in a range: all of them, or those among some. */
export async function* shipmentsStarting(
  view: View,
  range: Interval,
  among?: readonly string[],
): AsyncGenerator<ShipmentRun> {
  const during = await readShipmentsDuring(view.database, view.org, view.position, range);
  const allowed = among && new Set(among);
  for await (const run of shipmentRuns(view, allowed ? during.filter((id) => allowed.has(id)) : during)) {
    yield run.filter(([, { times }]) => times[0] >= range.start && times[0] < range.end);
  }
}
