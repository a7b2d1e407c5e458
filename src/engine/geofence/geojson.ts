import { multiPolygon, polygon } from '@turf/helpers';
import { polygonArea } from 'd3-polygon';
import type { MultiPolygon, Polygon } from 'geojson';
import { wrapLongitude, type Point, type Vertex } from './sphere.js';

export type Geometry = Polygon | MultiPolygon;

/** The rings of each polygon, outer ring first. */
export const polygonsOf = (geometry: Geometry): Vertex[][][] =>
  (geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates) as Vertex[][][];

/**
 * A small convex ring, counter-clockwise and not closed, as RFC 7946 wants it: cut in two where it crosses
 * the antimeridian, and closed along the edge of the map where it goes round a pole.
 */
export function geometryOfRing(ring: readonly Point[]): Geometry {
  const parts = unwrap(ring)
    .map((copy) => (onMap(copy) ? copy : cutAt(cutAt(copy, 180), -180)))
    .filter((part) => part.some(([x]) => Math.abs(x) < 180))
    .map((part) => [[...part, part[0]]]);
  return parts.length === 1 ? polygon(parts[0]).geometry : multiPolygon(parts).geometry;
}

/** The area that a ring encloses in its own units; negative when it runs clockwise. */
export const signedArea = (ring: readonly Vertex[]): number =>
  -polygonArea(ring.map(([x, y]) => [x - ring[0][0], y - ring[0][1]]));

/** Copies of a ring whose longitude runs past 180 instead of jumping. Together they cover its place on the map. */
function unwrap(ring: readonly Point[]): Vertex[][] {
  let previous = ring[0].longitude;
  const vertices = [...ring, ring[0]].map(({ latitude, longitude }): Vertex => {
    const wanted = previous + wrapLongitude(longitude - previous);
    previous = longitude + 360 * Math.round((wanted - longitude) / 360);
    return [previous, latitude];
  });
  const turn = Math.round((previous - ring[0].longitude) / 360) * 360;
  const shifted = (by: number) => vertices.slice(1).map(([x, y]): Vertex => [x + by, y]);
  if (turn === 0) return onMap(vertices) ? [shifted(0)] : [-360, 0, 360].map(shifted);
  // Round a pole: three laps are sure to span the map, so the cuts leave one piece with no seam.
  const laps = [-turn, 0, turn].flatMap(shifted);
  const pole = Math.sign(turn) * 90;
  return [[...laps, [laps.at(-1)![0], pole], [laps[0][0], pole]]];
}

/** Keeps the side of a ring that is nearer to Greenwich than a meridian. */
function cutAt(ring: readonly Vertex[], meridian: number): Vertex[] {
  return ring.flatMap(([x, y], index): Vertex[] => {
    const [nextX, nextY] = ring[(index + 1) % ring.length];
    const kept: Vertex[] = (x - meridian) * meridian <= 0 ? [[x, y]] : [];
    const crosses = (x - meridian) * (nextX - meridian) < 0;
    return crosses ? [...kept, [meridian, y + ((nextY - y) * (meridian - x)) / (nextX - x)]] : kept;
  });
}

const onMap = (ring: readonly Vertex[]) => ring.every(([x]) => Math.abs(x) <= 180);

export type Box = [west: number, south: number, east: number, north: number];

export function boxOf(vertices: readonly Vertex[]): Box {
  const [xs, ys] = [vertices.map(([x]) => x), vertices.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
