import fc from 'fast-check';
import { dbscan } from '../../../src/engine/geofence/dbscan.js';
import { Random } from '../../../src/engine/random.js';
import { slowDbscan } from './slow-twin.js';

function cluster(points, eps, minPoints) {
  const column = (axis) => Float64Array.from(points, (point) => point[axis]);
  const { core, labels } = dbscan(column(0), column(1), eps, minPoints);
  return { core: [...core].map(Boolean), labels: [...labels] };
}

function expectAsTwin(points, eps, minPoints) {
  const squared = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
  expect(cluster(points, eps, minPoints)).toEqual(slowDbscan(points, squared, eps * eps, minPoints));
}

test('matches the quadratic definition on a lattice, where ties and distances of exactly eps abound', () => {
  const coordinate = fc.integer({ min: -12, max: 12 });
  const points = fc.array(fc.tuple(coordinate, coordinate), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(points, fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 8 }), expectAsTwin),
    {
      seed: 1,
      numRuns: 300,
    },
  );
});

test('matches the quadratic definition on crowds about eps apart, which split the trees', () => {
  const check = (seed) => {
    const random = new Random(seed);
    const points = Array.from({ length: 7 }).flatMap(() => {
      const [x, y, spread] = [random.between(-70, 70), random.between(-70, 70), random.pick([0, 1, 4, 12])];
      return Array.from({ length: random.pick([2, 20, 60]) }, () => [
        random.normal(x, spread),
        random.normal(y, spread),
      ]);
    });
    expectAsTwin(points, 50, random.pick([3, 30, 70, 110]));
  };
  fc.assert(fc.property(fc.integer(), check), { seed: 2, numRuns: 80 });
});

test('a border point joins its nearest core point, not the first to reach it', () => {
  const xs = [-9, -12, -13, -14, 0, 8, 12, 13, 14];
  const { labels, core } = cluster(
    xs.map((x) => [x, 0]),
    10,
    4,
  );
  expect(core[4]).toBe(false);
  expect(labels).toEqual([0, 0, 0, 0, 1, 1, 1, 1, 1]);
});

test('keeps two slanting crowds apart when they are just out of reach of each other', () => {
  const gap = 50.01 / Math.SQRT2;
  const line = (shift) => Array.from({ length: 1000 }, (_, step) => [step / 50 + shift, step / 50 - shift]);
  const { labels } = cluster([...line(0), ...line(gap)], 50, 5);
  expect([labels.lastIndexOf(0), labels.indexOf(1), labels.at(-1)]).toEqual([999, 1000, 1]);
});
