import type { MultiPolygon, Polygon } from 'geojson';
import type { GeofenceSettings } from '../../../../src/engine/geofence/settings';
import { ask, type Range } from '../../api/client';
import { askEach, firstKeys, highestKey } from '../../api/discover';
import type { Document } from '../../api/use-query';
import { dateOf } from '../../format';
import { daysEnding, rangeOf, type Days } from '../../ui/time-fields';

export type Settings = Partial<GeofenceSettings>;

export interface Point {
  readonly latitude: number;
  readonly longitude: number;
}

export interface Evidence {
  readonly shipments: number;
  readonly pings: number;
  readonly noise: number;
  readonly clusters: { pings: number; shipments: number; center: Point; used: boolean }[];
  readonly sample?: (Point & { cluster: number | null })[];
}

export interface Fence {
  readonly location: string;
  readonly name: string | null;
  readonly status:
    'LEARNED' | 'DRAWN' | 'TOO_FEW_SHIPMENTS' | 'TOO_FEW_PINGS' | 'NO_CLUSTER' | 'UNKNOWN_LOCATION';
  readonly address: Point | null;
  readonly center: Point | null;
  readonly geometry: Polygon | MultiPolygon | null;
  readonly areaSquareMeters: number | null;
  readonly offsetMeters: number | null;
  readonly evidence: Evidence | null;
  readonly settings: GeofenceSettings;
}

/** Pings are raw events, which not every key may read. */
export const fenceQuery = (
  withPings: boolean,
): Document<{ geofence: Fence }, { location: string; settings: Settings }> =>
  `query Fence($location: ID!, $settings: GeofenceSettings) {
  geofence(location: $location, settings: $settings) {
    location name status geometry areaSquareMeters offsetMeters settings
    address { latitude longitude }
    center { latitude longitude }
    evidence {
      shipments pings noise
      clusters { pings shipments used center { latitude longitude } }${withPings ? '\n      sample { latitude longitude cluster }' : ''}
    }
  }
}`;

export interface Score {
  readonly circleMeters: number | null;
  readonly visitedStops: number;
  readonly stopRecall: number | null;
  readonly outOfOrderShipments: number;
  readonly meanAreaSquareMeters: number | null;
  readonly failingShipments: string[];
}

export interface Evaluation {
  readonly shipments: number;
  readonly stops: number;
  readonly fencedStops: number;
  readonly learned: Score;
  readonly circles: Score[];
}

export type EvaluationVariables = {
  range: Range;
  locations?: string[];
  circleMeters: number[];
  settings: Settings;
};

export const EVALUATION: Document<{ geofenceEvaluation: Evaluation }, EvaluationVariables> =
  `query Evaluation(
  $range: Range!, $locations: [ID!]
  $circleMeters: [Float!]!, $settings: GeofenceSettings
) {
  geofenceEvaluation(
    range: $range, locations: $locations
    circleMeters: $circleMeters, settings: $settings
  ) {
    shipments stops fencedStops
    learned { ...score }
    circles { ...score }
  }
}

fragment score on FenceScore {
  circleMeters visitedStops stopRecall outOfOrderShipments meanAreaSquareMeters
  failingShipments(first: 6)
}`;

export interface Stop {
  readonly sequence: number;
  readonly location: string;
  readonly arrivedAt: string | null;
  readonly departedAt: string | null;
}

export const SHIPMENT: Document<
  { shipment: { outOfOrder: boolean; stops: Stop[] } | null },
  { id: string; settings: Settings }
> = `query Shipment($id: ID!, $settings: GeofenceSettings) {
  shipment(id: $id, settings: $settings) {
    outOfOrder
    stops { sequence location arrivedAt departedAt }
  }
}`;

const CANDIDATES = 6;
const EVALUATED_DAYS = 14;

/** Of the first few locations, the one whose address is furthest from its fence. */
export const findLocation = () =>
  highestKey('LOCATION', CANDIDATES, 'geofence(location: $key)', 'offsetMeters');

/** The last fortnight if shipments began in it, or else the one up to the latest arrival of a sample. */
export async function findShipments(): Promise<{ days: Days; shipment: string } | null> {
  const ids = await firstKeys('SHIPMENT', 1000);
  if (ids.length === 0) return null;
  const recent = daysEnding(dateOf(Date.now()), EVALUATED_DAYS);
  const search = async () => {
    const { geofenceEvaluation } = await ask<{ geofenceEvaluation: Evaluation }>(
      'query ($range: Range!) { geofenceEvaluation(range: $range, circleMeters: []) { shipments } }',
      { range: rangeOf(recent) },
    );
    if (geofenceEvaluation.shipments > 0) return recent;
    const sample = ids.toReversed().filter((_, nth) => nth % Math.ceil(ids.length / CANDIDATES) === 0);
    const shipments = await askEach<{ stops: Stop[] } | null>(
      sample,
      'shipment(id: $key) { stops { arrivedAt } }',
    );
    const arrivals = shipments.flatMap(
      (each) => each?.stops.flatMap(({ arrivedAt }) => arrivedAt ?? []) ?? [],
    );
    return arrivals.length > 0 ? daysEnding(dateOf(arrivals.sort().at(-1)!), EVALUATED_DAYS) : recent;
  };
  return { days: await search().catch(() => recent), shipment: ids[0] };
}
