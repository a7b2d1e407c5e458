import { changeOrganisation } from '../../../src/store/organisations.js';
import { place, stay } from '../../engine/geofence/worlds.js';
import { useWorlds } from '../../support/world.js';
import { address, depot, minute, square, trip, YARD } from './events.js';

const newWorld = useWorlds();
const fence = async (world, fields, args = '') =>
  (await world.ask(`{ geofence(location: "depot" ${args}) { ${fields} } }`)).geofence;
const status = async (world, args) => (await fence(world, 'status', args)).status;
const at = ({ latitude, longitude }) => `latitude: ${latitude}, longitude: ${longitude}`;

async function worldOf(...events) {
  const world = await newWorld();
  await world.record(...events);
  return world;
}

test('learns the yard of a wrong address, and shows its evidence', async () => {
  const world = await worldOf(depot(), {
    describe: { subject: 'LOCATION', key: 'depot', attributes: [{ name: 'kind', value: 'hub' }] },
  });
  const center = { latitude: expect.closeTo(YARD.latitude, 7), longitude: expect.closeTo(YARD.longitude, 7) };
  const fields = `name status address { latitude longitude } center { latitude longitude } offsetMeters areaSquareMeters
    geometry attributes { name value } yard: contains(${at(YARD)}) gate: contains(${at(place(0, 0))})
    evidence { searchRadiusMeters shipments pings noise clusters { pings corePings shipments used center { latitude longitude } }
      sample(first: 2) { latitude longitude cluster } }`;
  expect(await fence(world, fields)).toEqual({
    name: 'Depot',
    status: 'LEARNED',
    address: place(0, 0),
    center,
    offsetMeters: expect.closeTo(300),
    areaSquareMeters: expect.closeTo(7803.6, 1),
    geometry: { type: 'Polygon', coordinates: [expect.any(Array)] },
    attributes: [{ name: 'kind', value: 'hub' }],
    yard: true,
    gate: false,
    evidence: {
      searchRadiusMeters: 1000,
      shipments: 3,
      pings: 30,
      noise: 0,
      clusters: [{ pings: 30, corePings: 30, shipments: 3, used: true, center }],
      sample: [
        { ...center, cluster: 0 },
        { ...center, cluster: 0 },
      ],
    },
  });
  expect((await fence(world, 'evidence { sample { cluster } }')).evidence.sample).toHaveLength(30);
});

test('says why there is no fence', async () => {
  const world = await newWorld();
  const nothing = { geometry: null, center: null, offsetMeters: null, contains: null };
  const fields = `status geometry center { latitude } offsetMeters contains(${at(YARD)}) evidence { pings }`;
  expect(await fence(world, fields)).toEqual({ ...nothing, status: 'UNKNOWN_LOCATION', evidence: null });
  await world.record(depot());
  expect(await fence(world, fields, `at: "${minute(100)}"`)).toEqual({
    ...nothing,
    status: 'TOO_FEW_SHIPMENTS',
    evidence: { pings: 20 },
  });
  expect(await status(world, 'settings: { minPings: 31 }')).toBe('TOO_FEW_PINGS');
  expect(await status(world, 'settings: { minPoints: 31 }')).toBe('NO_CLUSTER');
});

test("a query's settings go over the organisation's, which go over the defaults", async () => {
  const world = await worldOf(depot());
  expect(await status(world)).toBe('LEARNED');
  await changeOrganisation(world.database, world.org, { geofence: { minShipments: 4, bufferMeters: 20 } });
  expect(await status(world)).toBe('TOO_FEW_SHIPMENTS');
  expect(
    await fence(world, 'status settings', 'settings: { minShipments: 2, bufferMeters: null }'),
  ).toMatchObject({
    status: 'LEARNED',
    settings: { minShipments: 2, bufferMeters: 20, epsMeters: 50 },
  });
});

test('a drawn fence holds until the event that drew it is voided', async () => {
  const drawn = square(place(5000, 0));
  const world = await worldOf(depot(), { id: 'drawn', ...address('depot', place(0, 0), { fence: drawn }) });
  await world.record(address('depot', place(10, 0), { name: 'Moved' }));
  expect(await fence(world, 'status name geometry evidence { pings }')).toEqual({
    status: 'DRAWN',
    name: 'Moved',
    geometry: drawn,
    evidence: null,
  });
  await world.record({ void: { event: 'drawn' } });
  expect(await fence(world, 'status offsetMeters')).toEqual({
    status: 'LEARNED',
    offsetMeters: expect.closeTo(290),
  });
});

test('geofencesAt finds learned fences, and drawn ones however far from their address', async () => {
  const world = await worldOf(
    depot(),
    address('annex', place(0, 90_000), { fence: square(YARD) }),
    address('bare', YARD),
  );
  const around = async (point, args = '') =>
    (await world.ask(`{ geofencesAt(${at(point)} ${args}) { location } }`)).geofencesAt.map(
      ({ location }) => location,
    );
  expect(await around(YARD)).toEqual(['annex', 'depot']);
  expect(await around(YARD, `at: "${minute(5)}"`)).toEqual(['annex']);
  expect(await around(place(0, 0))).toEqual([]);
});

test('neighbours and fences are found across the antimeridian', async () => {
  const seam = (east) => place(east, 0, { latitude: -17, longitude: 180 });
  const trips = ['a', 'b', 'c'].flatMap((id) => trip(id, ['depot'], stay(seam(200), 0)));
  const world = await worldOf(address('depot', seam(-200)), address('other', seam(1200)), trips);
  const { geofencesAt } = await world.ask(
    `{ geofencesAt(${at(seam(210))}) { location evidence { searchRadiusMeters } } }`,
  );
  expect(geofencesAt).toEqual([{ location: 'depot', evidence: { searchRadiusMeters: expect.closeTo(700) } }]);
});

test('knownAt gives the fence as it was known, before a late trip and after a void', async () => {
  const world = await newWorld();
  const early = await world.record(depot(2));
  const complete = await world.record(trip('late', ['depot'], stay(YARD, -60)));
  await world.record({ void: { event: 'late/stop/1' } });
  for (const server of [world, world.another()]) {
    expect(await status(server)).toBe('TOO_FEW_SHIPMENTS');
    expect(await status(server, `knownAt: "${complete}"`)).toBe('LEARNED');
    expect(await status(server, `knownAt: "${early}"`)).toBe('TOO_FEW_SHIPMENTS');
  }
});

test('pings dated in the future count only from their own time', async () => {
  const world = await worldOf(
    depot(2),
    trip('next', ['depot'], stay(YARD, Date.parse('2999-01-01') / 60_000)),
  );
  expect(await status(world)).toBe('TOO_FEW_SHIPMENTS');
  expect(await status(world, 'at: "2999-02-01T00:00:00Z", settings: { minShipments: 1, minPings: 10 }')).toBe(
    'LEARNED',
  );
});

test.each([
  ['clustered', 10_000],
  ['read and clustered', 20_001],
])('a large yard is %s in another thread, with the same answer as a small one', async (_, pings) => {
  const world = await worldOf(depot());
  const fields = 'areaSquareMeters geometry evidence { pings }';
  const small = await fence(world, fields);
  const knownAt = await world.record(trip('parked', ['depot'], stay(YARD, 500, pings)));
  await world.record({ void: { event: 's1/0' } });
  expect(await fence(world, fields, `knownAt: "${knownAt}"`)).toEqual({
    ...small,
    evidence: { pings: pings + 30 },
  });
});

test.each([
  [
    'geofence(location: "depot", settings: { epsMeters: 0 }) { status }',
    'settings.epsMeters: 0 is not a number from 0.001 to 5000.',
  ],
  [
    'geofence(location: "depot", settings: { minPoints: -1 }) { status }',
    'settings.minPoints: -1 is not a whole number from 1 to 10000.',
  ],
  [
    'geofencesAt(latitude: -97.7, longitude: 30.2) { status }',
    'latitude -97.7 is not between -90 and 90. Latitude and longitude look swapped.',
  ],
  [
    'geofence(location: "depot") { contains(latitude: 0, longitude: 181) }',
    'longitude 181 is not between -180 and 180.',
  ],
  [
    'geofenceEvaluation(range: { from: "2026-01-01", to: "2026-02-01" }, circleMeters: [0]) { stops }',
    'circleMeters: 0 is not a number from 0.001 to 100000.',
  ],
])('refuses %s', async (field, message) => {
  expect(await (await newWorld()).refusal(`{ ${field} }`)).toBe(`BAD_USER_INPUT: ${message}`);
});

test('a bad drawn fence is refused when it is recorded', async () => {
  const open = { type: 'Polygon', coordinates: [square(YARD).coordinates[0].slice(1)] };
  await expect(worldOf(address('depot', YARD, { fence: open }))).rejects.toThrow(
    'location.fence: a ring is not closed',
  );
});

test('fences need GEOFENCE_READ, and their pings EVENTS_READ as well', async () => {
  const world = await worldOf(depot());
  const query = '{ geofence(location: "depot") { evidence { sample(first: 1) { cluster } } } }';
  const refusal = (...scopes) => world.another({ scopes }).refusal(query);
  expect(await refusal('EVENTS_READ')).toBe(
    'FORBIDDEN: geofence needs an API key with the scope GEOFENCE_READ.',
  );
  expect(await refusal('GEOFENCE_READ')).toBe(
    'FORBIDDEN: sample needs an API key with the scope EVENTS_READ.',
  );
});
