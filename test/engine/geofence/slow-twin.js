import { distanceMeters } from '../../../src/engine/geofence/sphere.js';

/** DBSCAN by its definition, with every pair compared. Clusters are numbered in order of their first point. */
export function slowDbscan(points, distance, eps, minPoints) {
  const indices = [...points.keys()];
  const near = points.map((point) => indices.filter((other) => distance(point, points[other]) <= eps));
  const core = near.map((neighbours) => neighbours.length >= minPoints);
  const seeds = points.map(() => -1);
  const spread = (point, seed) => {
    if (!core[point] || seeds[point] >= 0) return;
    seeds[point] = seed;
    for (const other of near[point]) spread(other, seed);
  };
  for (const point of indices) spread(point, point);
  const owners = points.map((point, index) => {
    const cores = near[index].filter((other) => core[other]);
    const [nearest] = cores.sort((a, b) => distance(point, points[a]) - distance(point, points[b]));
    return seeds[nearest] ?? -1;
  });
  const numbers = [...new Set(owners.filter((owner) => owner >= 0))];
  return { core, labels: owners.map((owner) => numbers.indexOf(owner)) };
}

/** The evidence behind a fence, by the recipe, for a location with no neighbour. */
export function slowEvidence(address, trips, settings, atMs) {
  const near = trips.flatMap(({ pings }, shipment) => {
    const track = pings.filter(({ at }) => at <= atMs).sort((a, b) => a.at - b.at);
    const kmh = (a, b) => (a && b && (distanceMeters(a, b) / (b.at - a.at)) * 3600) || 0;
    return track
      .map((ping, index) => ({
        ...ping,
        shipment,
        kmh: Math.max(kmh(track[index - 1], ping), kmh(ping, track[index + 1])),
      }))
      .filter((ping) => distanceMeters(ping, address) <= settings.searchRadiusMeters);
  });
  const earliestMs = Math.max(...near.map(({ at }) => at)) - settings.lookbackDays * 86_400_000;
  const pings = near.filter(({ at, kmh }) => at >= earliestMs && kmh <= settings.maxSpeedKmh);
  const shipmentsOf = (some) => new Set(some.map(({ shipment }) => shipment)).size;
  const totals = { shipments: shipmentsOf(pings), pings: pings.length, noise: 0, clusters: [] };
  if (totals.shipments < settings.minShipments) return { status: 'TOO_FEW_SHIPMENTS', ...totals };
  if (totals.pings < settings.minPings) return { status: 'TOO_FEW_PINGS', ...totals };

  const { core, labels } = slowDbscan(pings, distanceMeters, settings.epsMeters, settings.minPoints);
  const clusters = [...new Set(labels)]
    .filter((label) => label >= 0)
    .map((label) => {
      const members = pings.filter((_, index) => labels[index] === label);
      const mean = (field) => members.reduce((sum, ping) => sum + ping[field], 0) / members.length;
      return {
        members,
        pings: members.length,
        corePings: core.filter((isCore, index) => isCore && labels[index] === label).length,
        shipments: shipmentsOf(members),
        center: { latitude: mean('latitude'), longitude: mean('longitude') },
      };
    });
  const usable = clusters.filter(({ shipments }) => shipments >= settings.minShipments);
  const [yard] = usable
    .filter(({ shipments }) => usable.every((other) => 3 * shipments >= 2 * other.shipments))
    .sort((a, b) => distanceMeters(a.center, address) - distanceMeters(b.center, address));
  for (const cluster of clusters) {
    cluster.used =
      usable.includes(cluster) && distanceMeters(cluster.center, yard.center) <= settings.clusterJoinMeters;
  }
  return {
    ...totals,
    status: yard ? 'LEARNED' : 'NO_CLUSTER',
    noise: labels.filter((label) => label < 0).length,
    clusters: clusters.sort((a, b) => b.pings - a.pings),
  };
}

/** Every visit in a list of `{ at, inside }`, in order of time. */
export function slowVisits(pings, minDwellSeconds) {
  const runs = [];
  let outside = null;
  for (const { at, inside } of pings) {
    if (!inside) outside?.push(at);
    else {
      if (!outside || outside.at(-1) - outside[0] >= 300_000) runs.push([]);
      runs.at(-1).push(at);
      outside = [];
    }
  }
  return runs
    .map((run) => ({ arrivedAt: run[0], departedAt: run.at(-1) }))
    .filter(({ arrivedAt, departedAt }) => departedAt - arrivedAt >= minDwellSeconds * 1000);
}
