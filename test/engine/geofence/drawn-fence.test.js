import { readDrawnFence } from '../../../src/engine/geofence/drawn-fence.js';
import { DrawnOutline } from '../../../src/engine/geofence/outline.js';

/** A ring from text such as "0,0 1,0 1,1 0,0". */
const ring = (text) => text.split(' ').map((position) => position.split(',').map(Number));
const polygon = (...rings) => ({ type: 'Polygon', coordinates: rings.map(ring) });
const multi = (...polygons) => ({
  type: 'MultiPolygon',
  coordinates: polygons.map(({ coordinates }) => coordinates),
});

const SQUARE = '0,0 9,0 9,9 0,9 0,0';
const HOLE = '2,2 2,7 7,7 7,2 2,2';
const ISLAND = '4,4 5,4 5,5 4,4';

test('winds rings as RFC 7946 asks, and drops altitudes, repeats and other members', () => {
  const given = { ...polygon('0,0,120 0,9 0,9 9,9 9,0 0,0', '2,2 7,2 7,7 2,7 2,2'), bbox: [0, 0, 9, 9] };
  expect(readDrawnFence(given)).toEqual(polygon(SQUARE, HOLE));
});

test.each([
  ['a concave ring with corners in line', polygon('0,0 4,0 9,0 9,9 5,1 0,9 0,0')],
  ['an island in a hole', multi(polygon(SQUARE, HOLE), polygon(ISLAND))],
])('accepts %s', (_, fence) => expect(readDrawnFence(fence)).toEqual(fence));

test.each([
  [null, 'null is not a GeoJSON Polygon or MultiPolygon.'],
  [{ type: 'Point', coordinates: [1, 2] }, 'is not a GeoJSON Polygon or MultiPolygon.'],
  [{ type: 'Feature' }, "Give the feature's geometry alone."],
  [{ type: 'Polygon' }, 'nothing is not a list of one or more rings.'],
  [multi(), '[] is not a list of one or more polygons.'],
  [
    { type: 'Polygon', coordinates: ring(SQUARE) },
    '0 is not a position, such as [9.19, 45.46] (longitude first).',
  ],
  [{ type: 'Polygon', coordinates: [[['1', '2']]] }, '["1","2"] is not a position'],
  [polygon('0,0 9,0 9,9 0,9'), 'a ring is not closed; end it with its first position, [0,0].'],
  [polygon('0,0 9,0 9,0 0,0'), 'has fewer than three corners.'],
  [polygon('0,0 1,1 2,2 0,0'), 'crosses or touches another edge.'],
  [polygon('0,0 9,9 9,0 0,9 0,0'), 'the edge from [0,0] to [9,9] crosses or touches another edge.'],
  [polygon('0,0 9,0 9,9 4,0 0,9 0,0'), 'crosses or touches another edge.'],
  [polygon(SQUARE, '8,8 12,8 12,12 8,8'), 'crosses or touches another edge.'],
  [multi(polygon(SQUARE), polygon(SQUARE)), 'crosses or touches another edge.'],
  [polygon(HOLE, SQUARE), 'the hole at [0,0] lies outside its polygon; put the outer ring first.'],
  [polygon(SQUARE, HOLE, ISLAND), 'the hole at [4,4] lies outside its polygon'],
  [multi(polygon(SQUARE), polygon(ISLAND)), 'the polygon at [4,4] lies inside another'],
  [
    polygon('30,-97 31,-97 31,-96 30,-97'),
    'latitude -97 is not between -90 and 90. Latitude and longitude look swapped.',
  ],
  [polygon('181,0 182,0 182,1 181,0'), 'position [181,0]: longitude 181 is not between -180 and 180.'],
  [polygon('179,0 -179,0 -179,1 179,0'), 'cut a fence that crosses the antimeridian into a MultiPolygon.'],
  [{ type: 'Polygon', coordinates: [Array(5001).fill([0, 0])] }, 'it has 5001 positions; the limit is 5000.'],
])('refuses bad fence %#', (fence, message) => {
  expect(() => readDrawnFence(fence)).toThrow(message);
});

test('a drawn fence holds its edges and not its holes', () => {
  const outline = new DrawnOutline(polygon(SQUARE, HOLE));
  const inside = ring('1,1 9,9 5,9 2,5 5,5 9.1,5').map(([x, y]) => outline.contains(y, x));
  expect(inside).toEqual([true, true, true, true, false, false]);
});

test('a drawn fence is measured on the globe, less its holes', () => {
  const octant = new DrawnOutline(polygon('0,0 90,0 90,90 0,90 0,0'));
  expect(octant.areaSquareMeters / (4 * Math.PI * 6_371_008.8 ** 2)).toBeCloseTo(1 / 8, 12);
  const [whole, hole] = [SQUARE, HOLE].map((text) => new DrawnOutline(readDrawnFence(polygon(text))));
  const pierced = new DrawnOutline(polygon(SQUARE, HOLE));
  expect(pierced.areaSquareMeters).toBeCloseTo(whole.areaSquareMeters - hole.areaSquareMeters, 1);
  expect(pierced.center.longitude).toBeCloseTo(4.5);
});
