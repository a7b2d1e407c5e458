import { TruckWorld } from '../../../src/demo/trucks/world.js';
import { Evaluation } from '../../../src/engine/geofence/evaluation.js';
import { DEFAULT_SETTINGS } from '../../../src/engine/geofence/settings.js';
import { distanceMeters } from '../../../src/engine/geofence/sphere.js';
import { directoryOf, fenceOf, MILAN, shipmentOf } from './worlds.js';

const DAY = 86_400_000;

/** Learns from the first 20 days of two simulated highways, and replays the last 10. */
function simulate(origin) {
  const locations = [...'abcdefghijklmnopqrst'];
  const world = new TruckWorld({
    seed: 13,
    origin,
    locations,
    tripsPerCorridor: 60,
    period: { start: 0, end: 30 * DAY },
  });
  const shipments = [...world.trips()].map(shipmentOf);
  const directory = directoryOf(
    Object.fromEntries(world.yards.map(({ location, address }) => [location, address])),
  );
  const fences = new Map(
    locations.map((key) => [key, fenceOf(directory, key, shipments, { atMs: 20 * DAY - 1 })]),
  );
  const evaluation = new Evaluation(DEFAULT_SETTINGS, [100, 800], 100);
  for (const [index, shipment] of shipments.entries()) {
    if (shipment.times[0] >= 20 * DAY) evaluation.add(String(index), shipment, shipment.stops, fences);
  }
  const errors = world.yards.map(({ location, center }) =>
    distanceMeters(fences.get(location).outline.center, center),
  );
  return { world, fences, evaluation, errors };
}

const milan = simulate(MILAN);

test('learned fences find the yards, where small circles miss stops and large ones muddle their order', () => {
  const {
    learned,
    circles: [small, large],
    stops,
    fencedStops,
  } = milan.evaluation;
  expect(milan.errors.toSorted((a, b) => a - b)[10]).toBeLessThan(20);
  expect(Math.max(...milan.errors)).toBeLessThan(100);
  expect([fencedStops, learned.stopRecall, learned.failing(100)]).toEqual([stops, 1, []]);
  expect(small.stopRecall).toBeLessThan(0.7);
  expect(small.failing(2, 'MISSED_STOP')).toHaveLength(2);
  expect(large.outOfOrderShipments).toBeGreaterThan(0);
  expect(large.failing(100, 'OUT_OF_ORDER')).toHaveLength(large.outOfOrderShipments);
  expect(large.meanAreaSquareMeters).toBeCloseTo(Math.PI * 800 ** 2, 1);
  expect(learned.meanAreaSquareMeters).toBeLessThan(50_000);
});

function expectAsInMilan({ errors, evaluation }) {
  for (const [index, error] of errors.entries())
    expect(Math.abs(error - milan.errors[index])).toBeLessThan(0.5);
  expect([evaluation.learned.stopRecall, evaluation.learned.outOfOrderShipments]).toEqual([1, 0]);
}

test('the same world gives the same fences at 78 degrees north', () => {
  expectAsInMilan(simulate({ latitude: 78, longitude: 15 }));
});

test('the same world gives the same fences with one yard on the antimeridian', () => {
  const moved = simulate({
    ...MILAN,
    longitude: MILAN.longitude + 180 - milan.world.yards[4].center.longitude,
  });
  expectAsInMilan(moved);
  expect(moved.fences.get('e').outline.geometry.type).toBe('MultiPolygon');
});
