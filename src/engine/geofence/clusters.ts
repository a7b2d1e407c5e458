import { NOISE, type Clustering } from './dbscan.js';
import type { SitePings } from './gather.js';
import type { Vertex } from './sphere.js';

export interface Cluster {
  readonly label: number;
  readonly pings: number;
  readonly corePings: number;
  readonly shipments: number;
  /** The mean ping, in the site's projection. */
  readonly center: Vertex;
}

/** What each cluster holds, largest first. */
export function summarise(
  { xs, ys, shipments }: SitePings,
  { clusters, labels, core }: Clustering,
): Cluster[] {
  const sums = Array.from({ length: clusters }, () => ({
    pings: 0,
    core: 0,
    shipments: 0,
    last: -1,
    x: 0,
    y: 0,
  }));
  for (let ping = 0; ping < labels.length; ping++) {
    if (labels[ping] === NOISE) continue;
    const sum = sums[labels[ping]];
    sum.pings++;
    sum.core += core[ping];
    sum.x += xs[ping];
    sum.y += ys[ping];
    if (sum.last !== shipments[ping]) sum.shipments++;
    sum.last = shipments[ping];
  }
  return sums
    .map(({ pings, core, shipments, x, y }, label): Cluster => {
      return { label, pings, corePings: core, shipments, center: [x / pings, y / pings] };
    })
    .sort((a, b) => b.pings - a.pings);
}

export const metersApart = (a: Vertex, b: Vertex): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
