import fc from 'fast-check';
import { bearsOn } from '../../../src/engine/geofence/change.js';
import { offsetMeters } from '../../../src/engine/geofence/fence.js';
import { Gatherer } from '../../../src/engine/geofence/gather.js';
import { DEFAULT_SETTINGS, settingsInEffect } from '../../../src/engine/geofence/settings.js';
import { distanceMeters } from '../../../src/engine/geofence/sphere.js';
import { Random } from '../../../src/engine/random.js';
import { slowEvidence } from './slow-twin.js';
import { directoryOf, fenceOf, MILAN, MINUTE, place, shipmentOf, stay } from './worlds.js';

const alone = directoryOf({ depot: MILAN });
const calls = (count, pings, stops = ['depot']) =>
  Array.from({ length: count }, () => shipmentOf({ stops, pings }));
const expectAt = (fence, point) => expect(distanceMeters(fence.outline.center, point)).toBeLessThan(0.01);

/** Trips that linger at a few shared spots, wander off, and ping in no order over several days. */
function randomTrips(random) {
  const spots = Array.from({ length: 4 }, () => [random.between(-700, 700), random.between(-700, 700)]);
  return Array.from({ length: random.integer(2, 8) }, () => {
    const day = random.integer(0, 3) * 1440;
    const pings = spots
      .filter(() => random.chance(0.7))
      .flatMap(([x, y]) =>
        Array.from({ length: random.integer(1, 9) }, () => ({
          ...place(random.normal(x, random.chance(0.1) ? 2000 : 25), random.normal(y, 25)),
          at: (day + Math.floor(x / 20) + random.integer(0, 25)) * MINUTE,
        })),
      );
    return { stops: ['depot'], pings };
  });
}

test('follows the recipe, as its slow twin does, on random trips and settings', () => {
  const statuses = new Set();
  const check = (seed) => {
    const random = new Random(seed);
    const trips = randomTrips(random);
    const atMs = random.pick([Infinity, random.integer(0, 4400) * MINUTE]);
    const given = {
      searchRadiusMeters: random.pick([600, 1000]),
      epsMeters: random.pick([15, 50]),
      minShipments: random.integer(1, 3),
      clusterJoinMeters: random.pick([200, 700]),
      lookbackDays: random.pick([2, 365]),
    };
    const { status, evidence, outline } = fenceOf(alone, 'depot', trips.map(shipmentOf), { ...given, atMs });
    const expected = slowEvidence(MILAN, trips, settingsInEffect({}, given), atMs);
    const counts = ({ pings, shipments, noise, clusters }) => [
      pings,
      shipments,
      noise,
      clusters.map(clusterCounts),
    ];
    const clusterCounts = ({ pings, corePings, shipments, used }) => [pings, corePings, shipments, used];
    expect([status, counts(evidence)]).toEqual([expected.status, counts(expected)]);
    const members = expected.clusters.filter(({ used }) => used).flatMap(({ members }) => members);
    expect(members.filter(({ latitude, longitude }) => !outline.contains(latitude, longitude))).toEqual([]);
    statuses.add(status);
  };
  fc.assert(fc.property(fc.integer(), check), { seed: 3, numRuns: 150 });
  expect(statuses.size).toBe(4);
});

test('a fence is the same at every instant for which it says that it holds', () => {
  const check = (seed) => {
    const random = new Random(seed);
    const shipments = randomTrips(random).map(shipmentOf);
    const at = (atMs) => fenceOf(alone, 'depot', shipments, { atMs, minShipments: 1, minPings: 1 });
    const { holds, evidence } = at(random.pick([...shipments.flatMap(({ times }) => [...times]), 0]));
    expect([at(holds.start).evidence, at(holds.end - 1).evidence]).toEqual([evidence, evidence]);
  };
  fc.assert(fc.property(fc.integer(), check), { seed: 4, numRuns: 100 });
});

test('a ping that is said not to bear on a site changes nothing that it gathers', () => {
  const site = alone.siteOf('depot', 1000);
  const gathered = (pings) => {
    const gatherer = new Gatherer(site, DEFAULT_SETTINGS, Infinity);
    gatherer.add(shipmentOf({ stops: ['depot'], pings }));
    return [[...gatherer.finish().times], gatherer.holds];
  };
  const ping = fc
    .tuple(fc.constantFrom(0, 990, 1010, 9000), fc.nat(12))
    .map(([east, minute]) => stay(place(east, 0), minute, 1)[0]);
  const check = (pings, late) => {
    const change = { fromMs: late.at, toMs: late.at };
    fc.pre(!bearsOn(site, shipmentOf({ stops: [], pings: [...pings, late] }), change, Infinity));
    expect(gathered([...pings, late])).toEqual(gathered(pings));
  };
  fc.assert(fc.property(fc.array(ping), ping, check), { seed: 5, numRuns: 200 });
});

test('moves a wrong address to its yard, and is not drawn to one truck parked beside the address', () => {
  const parked = calls(1, stay(place(20, 0), 0, 600));
  const fence = fenceOf(alone, 'depot', [...calls(3, stay(place(0, 400), 0)), ...parked]);
  expect(offsetMeters(fence)).toBeCloseTo(400, 2);
  expect(fence.evidence.clusters).toMatchObject([
    { pings: 600, shipments: 1, used: false },
    { pings: 30, shipments: 3, used: true },
  ]);
});

test('ignores shipments that have no stop there', () => {
  expect(fenceOf(alone, 'depot', calls(9, stay(MILAN, 0), ['elsewhere'])).status).toBe('TOO_FEW_SHIPMENTS');
});

test('pings exactly epsMeters apart are neighbours', () => {
  const degrees = (50 / 6_371_008.8) * (180 / Math.PI);
  const pings = [0, 1, 2, 3].map((step) => ({
    ...MILAN,
    latitude: MILAN.latitude + step * degrees,
    at: step * MINUTE,
  }));
  expect(fenceOf(alone, 'depot', calls(5, pings)).evidence.clusters).toHaveLength(1);
});

test.each([
  [5000, 1000, 1000],
  [1500, 1000, 750],
  [300, 1000, 500],
  [300, 200, 200],
])('with a neighbour %i m away, a search radius of %i m becomes %i m', (away, given, radius) => {
  const directory = directoryOf({ depot: MILAN, other: place(away, 0) });
  expect(directory.siteOf('depot', given).radiusMeters).toBeCloseTo(radius, 3);
});

test('learns from only the latest pings once there are too many', () => {
  const gatherer = new Gatherer(alone.siteOf('depot', 1000), DEFAULT_SETTINGS, Infinity, 5);
  for (const shipment of calls(2, stay(MILAN, 0, 400))) gatherer.add(shipment);
  expect([...gatherer.finish().times].map((ms) => ms / MINUTE)).toEqual([397, 398, 399, 398, 399]);
});

test('a sample is spread over the pings and points into the list of clusters', () => {
  const pings = [...stay(place(300, 0), 0, 4), ...stay(MILAN, 100, 8)];
  const { sample } = fenceOf(alone, 'depot', calls(3, pings), { sampleSize: 9 });
  expect(sample.map(({ cluster }) => cluster)).toEqual([1, 0, 0, 1, 0, 0, 1, 0, 0]);
  expect(distanceMeters(sample[0], place(300, 0))).toBeLessThan(0.001);
});

describe('two neighbours that are always visited together', () => {
  const [west, east] = [place(0, 0), place(400, 0)];
  const crossed = directoryOf({ a: place(260, 0), b: place(140, 0) });
  const westFirst = [...stay(west, 0), ...stay(east, 20)];
  const eastFirst = [...stay(east, 0), ...stay(west, 20)];
  const expectYards = (directory, shipments) => {
    expectAt(fenceOf(directory, 'a', shipments), west);
    expectAt(fenceOf(directory, 'b', shipments), east);
  };

  test("keep their own yards, though each address is nearer the other's", () => {
    expectYards(crossed, calls(6, westFirst, ['a', 'b']));
    expectYards(crossed, [...calls(3, westFirst, ['a', 'b']), ...calls(3, eastFirst, ['b', 'a'])]);
  });

  test('are not swapped by a few drivers who go out of turn, or by a short wait on the way', () => {
    const lights = stay(place(200, 300), -10, 2);
    const obedient = calls(5, [...lights, ...westFirst], ['a', 'b']);
    expectYards(crossed, [...obedient, ...calls(2, [...lights, ...eastFirst], ['a', 'b'])]);
  });

  test('keep addresses that sit on the yards, even when every driver goes out of turn', () => {
    expectYards(directoryOf({ a: west, b: east }), calls(6, eastFirst, ['a', 'b']));
  });
});
