import { Random } from '../../../src/engine/random.js';
import { directoryOf, fenceOf, MINUTE, place, shipmentOf } from '../../engine/geofence/worlds.js';
import { changeOrganisation } from '../../../src/store/organisations.js';
import { useWorlds } from '../../support/world.js';
import { address, minute } from './events.js';

const newWorld = useWorlds();
const LOCATIONS = ['a', 'b'];
const SHIPMENTS = ['s', 't', 'u'];
const SETTINGS = { minShipments: 1, minPings: 2, minPoints: 2 };

function randomEvent(random, id) {
  const [shipment, location, roll] = [random.pick(SHIPMENTS), random.pick(LOCATIONS), random.next()];
  const point = place(random.pick([0, 0, 0, 30, 700, 9000]), random.integer(0, 20));
  if (roll < 0.08) return address(location, place(random.pick([-100, 200, 1600]), 0));
  if (roll < 0.2) return { stop: { shipment, location, sequence: random.integer(1, 2) } };
  if (roll < 0.3) return { void: { event: String(random.integer(0, id + 10)) } };
  return { ping: { shipment, at: random.integer(0, 60) * 10 * MINUTE, ...point } };
}

/** With no store, no cache and nothing kept from one question to the next. */
function expectedFence(log, location, atMs) {
  const voided = new Set(log.map((event) => event.void?.event));
  const standing = (kind) =>
    log.filter((event) => event[kind] && !voided.has(event.id)).map((event) => event[kind]);
  const directory = directoryOf(
    Object.fromEntries(standing('location').map((each) => [each.location, each])),
  );
  if (!directory.locations.has(location))
    return { status: 'UNKNOWN_LOCATION', geometry: null, evidence: null };
  const shipments = SHIPMENTS.map((id) => {
    const own = (kind) => standing(kind).filter(({ shipment }) => shipment === id);
    const stops = [1, 2].flatMap(
      (sequence) => own('stop').findLast((stop) => stop.sequence === sequence)?.location ?? [],
    );
    return shipmentOf({ stops, pings: own('ping') });
  });
  const { status, outline, evidence } = fenceOf(directory, location, shipments, { ...SETTINGS, atMs });
  return {
    status,
    geometry: outline?.geometry ?? null,
    evidence: { pings: evidence.pings, searchRadiusMeters: evidence.searchRadiusMeters },
  };
}

test.each([1, 2, 3])(
  'fences equal a recomputation at any mark, through caches, snapshots and restarts (seed %i)',
  async (seed) => {
    const random = new Random(seed);
    const writer = await newWorld();
    await changeOrganisation(writer.database, writer.org, { geofence: SETTINGS });
    const servers = [writer, writer.another(), writer.another({ cacheBytes: 12_000 })];
    const [log, marks, statuses] = [[], [], new Set()];
    for (let round = 0; round < 50; round++) {
      const events = Array.from({ length: random.pick([1, 1, 2, 6]) }, (_, index) => log.length + index).map(
        (id) => ({ id: String(id), ...randomEvent(random, id) }),
      );
      log.push(...events);
      marks.push({ knownAt: await writer.record(events), length: log.length });
      if (random.chance(0.1)) await writer.build();
      const check = async (server) => {
        const { knownAt, length } = random.chance(0.7) ? { length: log.length } : random.pick(marks);
        const [location, at] = [
          random.pick(LOCATIONS),
          random.pick([undefined, undefined, 200, random.integer(0, 600)]),
        ];
        const { geofence } = await server.ask(
          `query ($location: ID!, $at: Instant, $knownAt: Mark) {
          geofence(location: $location, at: $at, knownAt: $knownAt) { status geometry evidence { pings searchRadiusMeters } } }`,
          { location, knownAt, at: at === undefined ? at : minute(at) },
        );
        expect(geofence).toEqual(
          expectedFence(log.slice(0, length), location, at === undefined ? at : at * MINUTE),
        );
        statuses.add(geofence.status);
      };
      await Promise.all([...servers, writer, writer.another()].map(check));
    }
    expect(statuses).toContain('LEARNED');
  },
);
