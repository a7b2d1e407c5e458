import { SECOND_MS } from '../time/instant.js';
import { metersApart, type Cluster } from './clusters.js';
import type { Site } from './directory.js';
import { OWN_STOP, type SitePings } from './gather.js';
import type { GeofenceSettings } from './settings.js';
import { Projection } from './sphere.js';

/**
 * Tells a site's yard from a neighbour's by the order of stops. Neighbours that are always visited together
 * see both yards in every shipment, and a wrong address may well be nearer to the other's.
 *
 * A shipment votes when it stayed at as many candidates, one after another, as it has stops that could own
 * one. Stays and stops are then paired in order, and the vote goes to the stay paired with the site. A
 * candidate wins with the votes of more than half of its shipments, and of `minShipments` at least.
 */
export function yardByStopOrder(
  site: Site,
  pings: SitePings,
  labels: Int32Array,
  candidates: readonly Cluster[],
  { minDwellSeconds, minShipments }: GeofenceSettings,
): Cluster | undefined {
  if (candidates.length < 2 || pings.schedules.size === 0) return undefined;
  const projection = new Projection(site.address);
  const couldOwn = site.neighbours.map(({ address }) => {
    const vertex = projection.project(address.latitude, address.longitude);
    return candidates.some(({ center }) => metersApart(center, vertex) <= site.radiusMeters);
  });
  const votes = new Map(candidates.map(({ label }) => [label, 0]));
  for (let start = 0, end = 0; start < labels.length; start = end) {
    while (pings.shipments[end] === pings.shipments[start]) end++;
    const stops = pings.schedules
      .get(pings.shipments[start])
      ?.filter((place) => place === OWN_STOP || couldOwn[place]);
    if (!stops) continue;
    const places = withoutRepeats(stops);
    const stays = staysOf(
      labels.subarray(start, end),
      pings.times.subarray(start, end),
      votes,
      minDwellSeconds,
    );
    if (places.length < 2 || stays.length !== places.length) continue;
    const label = stays[places.indexOf(OWN_STOP)];
    votes.set(label, votes.get(label)! + 1);
  }
  const [winner] = candidates.toSorted((a, b) => votes.get(b.label)! - votes.get(a.label)!);
  const won = votes.get(winner.label)!;
  return won >= minShipments && 2 * won > winner.shipments ? winner : undefined;
}

/** The candidates where one shipment dwelt, in order of time. A wait at traffic lights is too short. */
function staysOf(
  labels: Int32Array,
  times: Float64Array,
  candidates: ReadonlyMap<number, unknown>,
  minDwellSeconds: number,
): number[] {
  const stays: number[] = [];
  for (let ping = 0, first = -1; ping < labels.length; ping++) {
    const label = labels[ping];
    if (!candidates.has(label)) continue;
    if (labels[first] !== label) first = ping;
    if (stays.at(-1) !== label && times[ping] - times[first] >= minDwellSeconds * SECOND_MS)
      stays.push(label);
  }
  return stays;
}

const withoutRepeats = (values: readonly number[]) =>
  values.filter((value, index) => value !== values[index - 1]);
