import { metersApart, summarise, type Cluster } from './clusters.js';
import { dbscan, NOISE } from './dbscan.js';
import type { Site } from './directory.js';
import type { SitePings } from './gather.js';
import { buffered, convexHull } from './hull.js';
import type { GeofenceSettings } from './settings.js';
import { Projection, SLACK_METERS, type Point, type Vertex } from './sphere.js';
import { yardByStopOrder } from './stop-order.js';

export interface Lesson {
  readonly site: Site;
  readonly pings: SitePings;
  readonly settings: GeofenceSettings;
  /** How many pings to return as a sample. */
  readonly sampleSize: number;
}

export interface ClusterEvidence {
  readonly pings: number;
  readonly corePings: number;
  readonly shipments: number;
  readonly center: Point;
  readonly used: boolean;
}

export interface Evidence {
  readonly searchRadiusMeters: number;
  readonly shipments: number;
  readonly pings: number;
  readonly noise: number;
  /** Largest first. */
  readonly clusters: readonly ClusterEvidence[];
}

export interface SamplePing extends Point {
  /** An index into the evidence's clusters. */
  readonly cluster: number | null;
}

/** Plain JSON, so that it can cross to another thread and be stored. */
export interface Learned {
  readonly status: 'LEARNED' | 'TOO_FEW_SHIPMENTS' | 'TOO_FEW_PINGS' | 'NO_CLUSTER';
  readonly evidence: Evidence;
  /** The fence in the projection about the address, counter-clockwise and not closed. */
  readonly ring: Vertex[] | null;
  readonly sample: readonly SamplePing[];
}

/**
 * Learns a fence from the pings gathered at a site: clusters them, picks the yard, and grows its hull.
 * Of clusters equally near the address, the larger wins. Time and memory are linear in the pings.
 */
export function learn(lesson: Lesson): Learned {
  const { site, pings, settings } = lesson;
  const totals = {
    searchRadiusMeters: site.radiusMeters,
    shipments: countRuns(pings.shipments),
    pings: pings.xs.length,
  };
  if (totals.shipments < settings.minShipments || totals.pings < settings.minPings) {
    return {
      status: totals.shipments < settings.minShipments ? 'TOO_FEW_SHIPMENTS' : 'TOO_FEW_PINGS',
      evidence: { ...totals, noise: 0, clusters: [] },
      ring: null,
      sample: sampleOf(lesson, () => null),
    };
  }

  const clustering = dbscan(pings.xs, pings.ys, settings.epsMeters + SLACK_METERS, settings.minPoints);
  const { labels } = clustering;
  const clusters = summarise(pings, clustering);
  const used = chooseClusters(lesson, labels, clusters);
  const isUsed = new Uint8Array(clusters.length);
  for (const { label } of used) isUsed[label] = 1;
  const members = pingsOf(labels, isUsed, used);
  const projection = new Projection(site.address);
  const ranks = new Int32Array(clusters.length);
  for (const [rank, { label }] of clusters.entries()) ranks[label] = rank;
  return {
    status: used.length > 0 ? 'LEARNED' : 'NO_CLUSTER',
    evidence: {
      ...totals,
      noise: clusters.reduce((rest, cluster) => rest - cluster.pings, totals.pings),
      clusters: clusters.map(({ label, center, ...counts }) => ({
        ...counts,
        center: projection.unproject(center),
        used: isUsed[label] === 1,
      })),
    },
    ring: used.length > 0 ? buffered(convexHull(pings.xs, pings.ys, members), settings.bufferMeters) : null,
    sample: sampleOf(lesson, (ping) => (labels[ping] === NOISE ? null : ranks[labels[ping]])),
  };
}

function chooseClusters(
  { site, pings, settings }: Lesson,
  labels: Int32Array,
  clusters: Cluster[],
): Cluster[] {
  const usable = clusters.filter(({ shipments }) => shipments >= settings.minShipments);
  if (usable.length === 0) return [];
  const most = usable.reduce((most, { shipments }) => Math.max(most, shipments), 0);
  const candidates = usable.filter(({ shipments }) => 3 * shipments >= 2 * most);
  const offset = ({ center }: Cluster) => Math.hypot(...center);
  const nearest = candidates.reduce((best, cluster) => (offset(cluster) < offset(best) ? cluster : best));
  // An address that sits on a yard is believed, even if drivers always take its stop out of turn.
  const ordered =
    offset(nearest) > settings.epsMeters
      ? yardByStopOrder(site, pings, labels, candidates, settings)
      : undefined;
  const { center } = ordered ?? nearest;
  return usable.filter((cluster) => metersApart(cluster.center, center) <= settings.clusterJoinMeters);
}

function pingsOf(labels: Int32Array, isUsed: Uint8Array, used: readonly Cluster[]): Int32Array {
  const members = new Int32Array(used.reduce((total, { pings }) => total + pings, 0));
  for (let ping = 0, count = 0; ping < labels.length; ping++) {
    if (labels[ping] !== NOISE && isUsed[labels[ping]] === 1) members[count++] = ping;
  }
  return members;
}

/** Evenly spaced, so the same pings always give the same sample. */
function sampleOf(
  { site, pings, sampleSize }: Lesson,
  clusterOf: (ping: number) => number | null,
): SamplePing[] {
  const projection = new Projection(site.address);
  const length = Math.min(sampleSize, pings.xs.length);
  return Array.from({ length }, (_, index) => {
    const ping = Math.floor((index * pings.xs.length) / length);
    return { ...projection.unproject([pings.xs[ping], pings.ys[ping]]), cluster: clusterOf(ping) };
  });
}

function countRuns(values: Int32Array): number {
  let runs = Math.min(1, values.length);
  for (let index = 1; index < values.length; index++) if (values[index] !== values[index - 1]) runs++;
  return runs;
}
