import { polygonHull } from 'd3-polygon';
import fc from 'fast-check';
import { readDrawnFence } from '../../../src/engine/geofence/drawn-fence.js';
import { signedArea } from '../../../src/engine/geofence/geojson.js';
import { buffered, convexHull } from '../../../src/engine/geofence/hull.js';
import { DrawnOutline } from '../../../src/engine/geofence/outline.js';
import { distanceMeters } from '../../../src/engine/geofence/sphere.js';
import { directoryOf, fenceOf, MILAN, MINUTE, place, shipmentOf, stay } from './worlds.js';

const CIRCLE_AREA = 16 * Math.sin(Math.PI / 16) * 50 ** 2;

function outlineOf(address, pings, shipments = 4) {
  const shipment = shipmentOf({ stops: ['depot'], pings });
  return fenceOf(directoryOf({ depot: address }), 'depot', Array(shipments).fill(shipment)).outline;
}

/** Valid, closed and counter-clockwise: the check of drawn fences finds nothing to refuse or to mend. */
const expectValid = (geometry) => expect(readDrawnFence(geometry)).toEqual(geometry);

test('a grown hull has the area of the hull of every point grown by itself', () => {
  const coordinate = fc.integer({ min: -6, max: 6 }).map((step) => step * 17);
  const check = (points) => {
    const [xs, ys] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
    const ring = buffered(convexHull(xs, ys, Int32Array.from(points.keys())), 50);
    const plain = polygonHull(points.flatMap((point) => buffered([point], 50)));
    expect(signedArea(ring)).toBeCloseTo(-signedArea(plain), 4);
  };
  fc.assert(fc.property(fc.array(fc.tuple(coordinate, coordinate), { minLength: 1 }), check), {
    seed: 6,
    numRuns: 200,
  });
});

test('100,000 pings at one spot give a circle round it', () => {
  const outline = outlineOf(MILAN, stay(place(100, 0), 0, 1000), 100);
  expect(outline.areaSquareMeters).toBeCloseTo(CIRCLE_AREA, 3);
  const contains = ({ latitude, longitude }) => outline.contains(latitude, longitude);
  expect([49, 51].map((north) => contains(place(100, north)))).toEqual([true, false]);
  expectValid(outline.geometry);
});

const line = (origin) =>
  Array.from({ length: 21 }, (_, step) => ({ ...place(step * 10 - 100, 0, origin), at: step * MINUTE }));

test.each([
  ['in Milan', MILAN, 'Polygon'],
  ['at 78 degrees north', { latitude: 78, longitude: 15.6 }, 'Polygon'],
  ['east of the antimeridian', { latitude: -16.8, longitude: -179.9999 }, 'MultiPolygon'],
  ['on the antimeridian', { latitude: 66, longitude: 180 }, 'MultiPolygon'],
  ['round the north pole', { latitude: 89.9999, longitude: 30 }, 'Polygon'],
  ['round the south pole', { latitude: -90, longitude: 0 }, 'Polygon'],
])('pings on a line %s give the same strip, as valid GeoJSON', (_, origin, type) => {
  const outline = outlineOf(origin, line(origin));
  expect(outline.areaSquareMeters).toBeCloseTo(CIRCLE_AREA + 200 * 100, 1);
  expect(distanceMeters(outline.center, origin)).toBeLessThan(0.001);
  expect(outline.geometry.type).toBe(type);
  expectValid(outline.geometry);
  for (const region of [outline, new DrawnOutline(outline.geometry)]) {
    const contains = ({ latitude, longitude }) => region.contains(latitude, longitude);
    expect([-160, -140, 140, 160].map((east) => contains(place(east, 0, origin)))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  }
});

test('a fence across the antimeridian is cut exactly at 180, and measures the same when drawn', () => {
  const origin = { latitude: -16.8, longitude: 179.9995 };
  const outline = outlineOf(origin, line(origin));
  const edges = outline.geometry.coordinates.map(([ring]) => ring.find(([x]) => Math.abs(x) === 180)[0]);
  expect(edges.sort()).toEqual([-180, 180]);
  const drawn = new DrawnOutline(outline.geometry);
  expect(drawn.areaSquareMeters / outline.areaSquareMeters).toBeCloseTo(1, 4);
  expect(distanceMeters(drawn.center, origin)).toBeLessThan(0.01);
});
