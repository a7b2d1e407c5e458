import { geofenceRows, visitRows } from '../../../src/loaders/geofence/rows.js';
import { MINUTE, place, stay } from '../../engine/geofence/worlds.js';
import { useWorlds } from '../../support/world.js';
import { address, depot, minute, trip, YARD } from './events.js';

const newWorld = useWorlds();
const SHOP = place(9000, 0);
const ROADSIDE = place(-200, 0);

/** Three shipments teach the depot's fence. From minute 1000: one in order, one not, one that only waits nearby. */
async function fleet() {
  const world = await newWorld();
  await world.record(
    depot(),
    address('shop', SHOP),
    trip('good', ['depot', 'shop'], [...stay(YARD, 1000), ...stay(SHOP, 1030)]).reverse(),
    trip('reversed', ['depot', 'shop'], [...stay(SHOP, 1100), ...stay(YARD, 1130)]),
    trip('skipped', ['depot', 'nowhere'], stay(ROADSIDE, 1200)),
  );
  return world;
}

const shipment = async (world, args) =>
  (
    await world.ask(
      `{ shipment(${args}) { outOfOrder stops { sequence location visited arrivedAt departedAt geofence { status } } } }`,
    )
  ).shipment;

test('gives arrivals and departures in event time, from a fence or else a circle', async () => {
  const world = await fleet();
  expect(await shipment(world, 'id: "good"')).toEqual({
    outOfOrder: false,
    stops: [
      {
        sequence: 1,
        location: 'depot',
        visited: true,
        arrivedAt: minute(1000),
        departedAt: minute(1009),
        geofence: { status: 'LEARNED' },
      },
      {
        sequence: 2,
        location: 'shop',
        visited: true,
        arrivedAt: minute(1030),
        departedAt: minute(1039),
        geofence: { status: 'TOO_FEW_SHIPMENTS' },
      },
    ],
  });
  expect((await shipment(world, 'id: "reversed"')).outOfOrder).toBe(true);
  expect(await shipment(world, 'id: "unheard of"')).toBeNull();
});

test('fencesAt and settings choose what detects a visit', async () => {
  const world = await fleet();
  const visited = async (args) =>
    (await shipment(world, `id: "skipped" ${args}`)).stops.map((stop) => stop.visited);
  expect(await visited('')).toEqual([false, false]);
  expect(await visited(`fencesAt: "${minute(0)}"`)).toEqual([true, false]);
  expect(await visited(`fencesAt: "${minute(0)}", settings: { fallbackRadiusMeters: 150 }`)).toEqual([
    false,
    false,
  ]);
  expect(await visited(`fencesAt: "${minute(0)}", settings: { minDwellSeconds: 541 }`)).toEqual([
    false,
    false,
  ]);
});

test('a corrected schedule holds from when it was recorded', async () => {
  const world = await fleet();
  const before = await world.record({
    describe: { subject: 'SHIPMENT', key: 'reversed', attributes: [{ name: 'carrier', value: 'Po' }] },
  });
  await world.record(
    ['shop', 'depot'].map((location, index) => ({
      stop: { shipment: 'reversed', location, sequence: index + 1 },
    })),
  );
  expect((await shipment(world, 'id: "reversed"')).outOfOrder).toBe(false);
  const { shipment: then } = await world.ask(
    `{ shipment(id: "reversed", knownAt: "${before}") { outOfOrder attributes { value } } }`,
  );
  expect(then).toEqual({ outOfOrder: true, attributes: [{ value: 'Po' }] });
});

const SCORE =
  'circleMeters visitedStops stopRecall outOfOrderShipments failingShipments missed: failingShipments(failure: MISSED_STOP, first: 1)';
const evaluation = async (world, from, to, args = '') =>
  (
    await world.ask(`{ geofenceEvaluation(range: { from: "${minute(from)}", to: "${minute(to)}" } ${args}) {
    shipments stops fencedStops learned { ${SCORE} meanAreaSquareMeters } circles { ${SCORE} } } }`)
  ).geofenceEvaluation;

test('an evaluation scores fences and circles on the same stops, with examples of each failure', async () => {
  const world = await fleet();
  const muddled = { outOfOrderShipments: 1, failingShipments: ['reversed', 'skipped'], missed: ['skipped'] };
  const expected = {
    shipments: 3,
    stops: 6,
    fencedStops: 3,
    learned: {
      ...muddled,
      circleMeters: null,
      visitedStops: 4,
      stopRecall: 4 / 6,
      meanAreaSquareMeters: expect.closeTo((3 * 7803.6 + 2 * 785_398.2) / 5, 0),
    },
    circles: [
      {
        circleMeters: 100,
        visitedStops: 2,
        stopRecall: 2 / 6,
        outOfOrderShipments: 0,
        failingShipments: ['good', 'reversed', 'skipped'],
        missed: ['good'],
      },
      { ...muddled, circleMeters: 500, visitedStops: 5, stopRecall: 5 / 6 },
    ],
  };
  expect(await evaluation(world, 1000, 1201, 'circleMeters: [100, 500]')).toEqual(expected);
  await world.build();
  expect(await evaluation(world.another(), 1000, 1201, 'circleMeters: [100, 500]')).toEqual(expected);
});

test('an evaluation learns only from before its range, and takes shipments by their first ping', async () => {
  const world = await fleet();
  expect(await evaluation(world, 120, 1000)).toMatchObject({ shipments: 1, fencedStops: 0 });
  expect(await evaluation(world, 1001, 1200)).toMatchObject({
    shipments: 1,
    learned: { failingShipments: ['reversed'] },
  });
  expect(await evaluation(world, 1000, 2000, 'locations: ["shop"]')).toMatchObject({
    shipments: 2,
    stops: 2,
    learned: { stopRecall: 1 },
  });
  expect(await evaluation(world, 5000, 6000)).toMatchObject({
    shipments: 0,
    learned: { stopRecall: null, meanAreaSquareMeters: null },
  });
});

test('a late or voided first ping moves a shipment between ranges, but not as known before', async () => {
  const world = await fleet();
  const late = await world.record({ id: 'late', ping: { shipment: 'good', at: 900 * MINUTE, ...SHOP } });
  await world.build();
  await world.record({ void: { event: 'late' } });
  expect((await evaluation(world, 1000, 1001)).shipments).toBe(1);
  expect((await evaluation(world, 1000, 1001, `knownAt: "${late}"`)).shipments).toBe(0);
  expect((await evaluation(world, 900, 901, `knownAt: "${late}"`)).shipments).toBe(1);
});

test('the reports have a row for each location, and for each stop', async () => {
  const view = (await (await fleet()).ledger.pin()).scanning();
  const collect = async (runs) => {
    const rows = [];
    for await (const run of runs) rows.push(...run);
    return rows;
  };
  expect(await collect(geofenceRows(view, view.clockMs))).toMatchObject([
    {
      location: 'depot',
      name: 'Depot',
      status: 'LEARNED',
      offsetMeters: expect.closeTo(300),
      shipments: 6,
      geometry: { type: 'Polygon' },
    },
    {
      location: 'shop',
      ...SHOP,
      status: 'TOO_FEW_SHIPMENTS',
      centerLatitude: null,
      pings: 18,
      geometry: null,
    },
  ]);
  expect(
    await collect(visitRows(view, { start: 0, end: 1200 * MINUTE }, view.clockMs, ['skipped', 'reversed'])),
  ).toMatchObject([
    {
      shipment: 'reversed',
      sequence: 1,
      location: 'depot',
      arrivedAt: 1130 * MINUTE,
      outOfOrder: true,
      status: 'LEARNED',
    },
    {
      shipment: 'reversed',
      sequence: 2,
      location: 'shop',
      departedAt: 1109 * MINUTE,
      visited: true,
      ...SHOP,
    },
  ]);
});
