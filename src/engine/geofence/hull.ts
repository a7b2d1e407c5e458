import { polygonHull } from 'd3-polygon';
import { SLACK_METERS, type Vertex } from './sphere.js';

/** A buffer's round corners are cut from a regular polygon of this many sides, as in PostGIS and Turf. */
const CIRCLE_SIDES = 32;
const SIDE_ANGLE = (2 * Math.PI) / CIRCLE_SIDES;

/**
 * The convex hull of the chosen points, counter-clockwise and not closed: one vertex for a spot, two for a
 * line. Points within the octagon of the extreme ones cannot be on it, so only a few are ever sorted.
 */
export function convexHull(xs: Float64Array, ys: Float64Array, chosen: Int32Array): Vertex[] {
  const corners = extremes(xs, ys, chosen);
  const candidates = [...corners];
  for (const [index, [x, y]] of corners.entries()) {
    const [nextX, nextY] = corners[(index + 1) % corners.length];
    const [outX, outY] = [nextY - y, x - nextX];
    const limit = outX * x + outY * y + Math.hypot(outX, outY) * SLACK_METERS;
    for (let slot = 0; slot < chosen.length; slot++) {
      const point = chosen[slot];
      if (outX * xs[point] + outY * ys[point] > limit) candidates.push([xs[point], ys[point]]);
    }
  }
  return polygonHull(candidates)?.reverse() ?? candidates;
}

/** A hull grown by a distance (its Minkowski sum with a circle), counter-clockwise and not closed. */
export function buffered(hull: readonly Vertex[], meters: number): Vertex[] {
  // For each edge, the corner of the circle that lies farthest out from it.
  const outward = hull.map(([x, y], index) => {
    const [nextX, nextY] = hull[(index + 1) % hull.length];
    return Math.round(Math.atan2(x - nextX, nextY - y) / SIDE_ANGLE) + CIRCLE_SIDES;
  });
  return hull.flatMap(([x, y], index) => {
    const first = outward.at(index - 1)!;
    const turn = (outward[index] - first + CIRCLE_SIDES) % CIRCLE_SIDES;
    // No corner turns further than half a circle: that is rounding, on a corner that is nearly straight.
    const steps = hull.length === 1 ? CIRCLE_SIDES - 1 : turn > CIRCLE_SIDES / 2 + 1 ? 0 : turn;
    return Array.from({ length: steps + 1 }, (_, step): Vertex => {
      const angle = (first + step) * SIDE_ANGLE;
      return [x + meters * Math.cos(angle), y + meters * Math.sin(angle)];
    });
  });
}

/** The distinct points that lie farthest in eight directions, counter-clockwise. */
function extremes(xs: Float64Array, ys: Float64Array, chosen: Int32Array): Vertex[] {
  const farthest: number[] = [];
  for (let direction = 0; direction < 4; direction++) {
    const [east, north] = [Math.cos((direction * Math.PI) / 4), Math.sin((direction * Math.PI) / 4)];
    let [least, most] = [Infinity, -Infinity];
    for (let slot = 0; slot < chosen.length; slot++) {
      const point = chosen[slot];
      const along = east * xs[point] + north * ys[point];
      if (along > most) [most, farthest[direction]] = [along, point];
      if (along < least) [least, farthest[direction + 4]] = [along, point];
    }
  }
  return [...new Set(farthest)].map((point) => [xs[point], ys[point]]);
}
