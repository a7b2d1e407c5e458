import { polygonContains } from 'd3-polygon';
import Flatbush from 'flatbush';
import { badInput, located, overLimit, shown } from '../refusal.js';
import { checkCoordinates } from './coordinates.js';
import { boxOf, signedArea, type Geometry } from './geojson.js';
import { side, type Vertex } from './sphere.js';

const MOST_POSITIONS = 5000;

/**
 * Checks a fence that a person drew, and gives it one form: outer rings counter-clockwise and holes
 * clockwise, with no altitude, no repeated position and no other member. Edges are straight in longitude and
 * latitude, as in RFC 7946, and no two may cross or touch.
 */
export function readDrawnFence(value: unknown): Geometry {
  const { type, coordinates } = (value ?? {}) as { type?: unknown; coordinates?: unknown };
  if (type !== 'Polygon' && type !== 'MultiPolygon') {
    const hint = type === 'Feature' ? " Give the feature's geometry alone." : '';
    throw badInput(`${shown(value)} is not a GeoJSON Polygon or MultiPolygon.${hint}`);
  }
  const given = (type === 'Polygon' ? [coordinates] : listOf(coordinates, 'polygons')).map((rings) =>
    listOf(rings, 'rings').map((ring) => listOf(ring, 'positions')),
  );
  const positions = given.flat().reduce((total, ring) => total + ring.length, 0);
  if (positions > MOST_POSITIONS) throw overLimit(`it has ${positions} positions`, MOST_POSITIONS);

  const polygons = given.map((rings) => rings.map(readRing));
  refuseCrossings(polygons.flat());
  refuseBadNesting(polygons);
  for (const rings of polygons) {
    for (const [index, ring] of rings.entries()) if (signedArea(ring) > 0 !== (index === 0)) ring.reverse();
  }
  return type === 'Polygon' ? { type, coordinates: polygons[0] } : { type, coordinates: polygons };
}

/** True inside a polygon's outer ring and outside its holes. On an edge it may go either way. */
export const polygonHolds = (rings: Vertex[][], vertex: Vertex): boolean =>
  rings.every((ring, index) => polygonContains(ring, vertex) === (index === 0));

export const liesOnEdge = (from: Vertex, to: Vertex, vertex: Vertex): boolean =>
  side(from, to, vertex) === 0 &&
  [0, 1].every((axis) => (vertex[axis] - from[axis]) * (vertex[axis] - to[axis]) <= 0);

function listOf(value: unknown, what: string): unknown[] {
  if (Array.isArray(value) && value.length > 0) return value;
  throw badInput(`${shown(value)} is not a list of one or more ${what}.`);
}

function readRing(positions: unknown[]): Vertex[] {
  const all = positions.map(readPosition);
  const ring = all.filter((vertex, index) => index === 0 || !same(vertex, all[index - 1]));
  if (!same(ring[0], ring.at(-1)!)) {
    throw badInput(`a ring is not closed; end it with its first position, ${shown(ring[0])}.`);
  }
  if (ring.length < 4) throw badInput(`the ring ${shown(positions)} has fewer than three corners.`);
  for (let index = 1; index < ring.length; index++) {
    const [from, to] = [ring[index - 1], ring[index]];
    const alongPole = Math.abs(from[1] + to[1]) === 180;
    if (Math.abs(to[0] - from[0]) > 180 && !alongPole) {
      throw badInput(
        `the edge from ${shown(from)} to ${shown(to)} spans more than 180 degrees; ` +
          'cut a fence that crosses the antimeridian into a MultiPolygon.',
      );
    }
  }
  return ring;
}

function readPosition(position: unknown): Vertex {
  if (
    !Array.isArray(position) ||
    position.length < 2 ||
    position.length > 3 ||
    !position.every(Number.isFinite)
  ) {
    throw badInput(`${shown(position)} is not a position, such as [9.19, 45.46] (longitude first).`);
  }
  const [longitude, latitude] = position as number[];
  try {
    checkCoordinates(latitude, longitude);
  } catch (error) {
    throw located(error, `position ${shown(position)}`);
  }
  return [longitude + 0, latitude + 0];
}

function refuseCrossings(rings: Vertex[][]): void {
  const edges = rings.flatMap((ring) =>
    ring.slice(1).map((to, index) => ({ from: ring[index], to, next: ring[index + 2] ?? ring[1] })),
  );
  const boxes = edges.map(({ from, to }) => boxOf([from, to]));
  const index = new Flatbush(edges.length);
  for (const box of boxes) index.add(...box);
  index.finish();
  for (const [number, edge] of edges.entries()) {
    const { from, to, next } = edge;
    const meets = (otherNumber: number) => {
      const other = edges[otherNumber];
      // Consecutive edges share a corner; they are at fault only where one doubles back along the other.
      if (otherNumber <= number || other.to === next || other.next === to) return false;
      return (
        side(from, to, other.from) * side(from, to, other.to) <= 0 &&
        side(other.from, other.to, from) * side(other.from, other.to, to) <= 0
      );
    };
    if (
      liesOnEdge(from, to, next) ||
      liesOnEdge(to, next, from) ||
      index.search(...boxes[number], meets).length > 0
    ) {
      throw badInput(`the edge from ${shown(from)} to ${shown(to)} crosses or touches another edge.`);
    }
  }
}

/** No edges cross, so one corner tells where a whole ring lies. */
function refuseBadNesting(polygons: Vertex[][][]): void {
  for (const rings of polygons) {
    const [[corner], ...holes] = rings;
    if (polygons.some((other) => other !== rings && polygonHolds(other, corner))) {
      throw badInput(
        `the polygon at ${shown(corner)} lies inside another; a hole is a later ring of its polygon.`,
      );
    }
    for (const hole of holes) {
      const others = rings.filter((ring) => ring !== hole);
      if (!polygonHolds(others, hole[0])) {
        throw badInput(`the hole at ${shown(hole[0])} lies outside its polygon; put the outer ring first.`);
      }
    }
  }
}

const same = (a: Vertex, b: Vertex) => a[0] === b[0] && a[1] === b[1];
