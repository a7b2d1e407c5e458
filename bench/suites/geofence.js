import { distanceMeters } from '../../dist/engine/geofence/sphere.js';
import { formatInstant, HOUR_MS } from '../../dist/engine/time/instant.js';
import { askFences, fleetWorld, PERIOD, SPLIT_MS } from '../data/trucks.js';
import { median, percentile } from '../harness/load.js';
import { fillWithPostgis } from '../peers/postgis-tables.js';
import { LEARN } from '../peers/postgis.js';

const STORED = 'query ($location: ID!) { geofence(location: $location) { geometry } }';
const AROUND = `query ($latitude: Float!, $longitude: Float!) {
  geofencesAt(latitude: $latitude, longitude: $longitude) { location }
}`;
const SHIPMENT = `query ($id: ID!) {
  shipment(id: $id) { outOfOrder stops { sequence location arrivedAt departedAt } }
}`;
const EVALUATION = `query ($range: Range!) {
  geofenceEvaluation(range: $range) {
    stops learned { visitedStops outOfOrderShipments } circles { visitedStops outOfOrderShipments }
  }
}`;

const laterTrips = (hoursLess) => ({
  range: { from: formatInstant(SPLIT_MS), to: formatInstant(PERIOD.end - hoursLess * HOUR_MS) },
});

/** 500 locations and half a million pings, beside PostGIS. */
export default async function (bench) {
  const world = fleetWorld(bench.scaled(500));
  const { yards } = world;
  const data = await bench.dataset('trucks', (empty) => fillWithPostgis(empty, world));
  await data.database.query('TRUNCATE fences');
  const { sql } = bench.peerSql(data);
  const shipments = (await sql('SELECT shipment FROM trips ORDER BY md5(shipment)')).map(
    ({ shipment }) => shipment,
  );

  const learner = await bench.serve(data);
  await bench.latency({
    work: '`geofence`, learning 500 locations, cold',
    ours: async () =>
      (await askFences(learner, yards, 'geometry evidence { pings noise }')).map(({ evidence }) => evidence),
    peer: () => sql(LEARN, [yards.map(({ location }) => location), 50]),
    answer: (fences) => fences.map(({ pings, noise }) => [pings, noise]),
    runs: 1,
    warmUps: 0,
    peerName: 'PostGIS',
  });
  await learner.stop();

  const [ours, peer] = [
    await bench.serve(data),
    await bench.peer(data, new URL('../peers/postgis.js', import.meta.url)),
  ];
  const peerName = 'Mercurius and PostGIS';
  const inTurn = (work, query, variables, more) =>
    bench.latency({
      work,
      ours: (nth) => ours.ask(query, variables(nth)),
      peer: (nth) => peer.ask(query, variables(nth)),
      peerName,
      ...more,
    });
  const underLoad = (work, query, variables) =>
    bench.rowsOf(ours, peer)(work, query, variables, { peerName });
  const hot = (random, list) => list[random.skewed(list.length)];

  const half = { runs: yards.length >> 1, warmUps: yards.length >> 1 };
  await inTurn(
    '`geofence`, stored, after a restart',
    STORED,
    (nth) => ({ location: yards[nth].location }),
    half,
  );
  await inTurn('`shipment`, cold, one at a time', SHIPMENT, (nth) => ({ id: shipments[nth] }), half);
  await underLoad('`geofence`, already learned', STORED, (random) => ({
    location: hot(random, yards).location,
  }));
  await underLoad('`geofencesAt`', AROUND, (random) => {
    const { latitude, longitude } = hot(random, yards).center;
    return { latitude: random.normal(latitude, 0.001), longitude: random.normal(longitude, 0.001) };
  });
  await underLoad('`shipment`', SHIPMENT, (random) => ({ id: hot(random, shipments) }));
  const spared = { runs: 1, warmUps: 0, target: null, peerName: `${peerName}, given the fences` };
  await inTurn(
    '`geofenceEvaluation`, 20 days, learning every fence',
    EVALUATION,
    () => laterTrips(12),
    spared,
  );
  await inTurn('`geofenceEvaluation`, 20 days, fences already learned', EVALUATION, laterTrips, { runs: 5 });
  if (bench.wants('Simulated yards')) await accuracy(bench, ours, yards);
}

/** Against the simulator's true yards, from the first 40 days. A location with no fence counts as infinitely far off. */
async function accuracy(bench, server, yards) {
  const fences = await askFences(
    server,
    yards,
    'center { latitude longitude }',
    `at: "${formatInstant(SPLIT_MS - 1)}"`,
  );
  const errors = fences.map(({ center }, index) =>
    center ? distanceMeters(center, yards[index].center) : Infinity,
  );
  const { stops, learned, circles } = (await server.ask(EVALUATION, laterTrips(0))).geofenceEvaluation;
  const figure = (what, value, unit, bound) =>
    bench.figure({ work: `Simulated yards: ${what}`, value, unit, ...bound });
  figure("a fence's centre from its yard, median", median(errors), 'm', { atMost: 20 });
  figure("a fence's centre from its yard, p90", percentile(errors, 0.9), 'm', { atMost: 50 });
  figure(
    'fences in the wrong place (over 150 m off)',
    (100 * errors.filter((meters) => meters > 150).length) / errors.length,
    '%',
  );
  figure('later stops detected', (100 * learned.visitedStops) / stops, '%', { atLeast: 97 });
  figure('shipments wrongly out of order, 500 m circles', circles[0].outOfOrderShipments);
  figure('shipments wrongly out of order, fences', learned.outOfOrderShipments, '', {
    atMost: circles[0].outOfOrderShipments / 2,
  });
}
