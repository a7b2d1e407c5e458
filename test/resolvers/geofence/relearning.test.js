import { jest } from '@jest/globals';
import { Gatherer } from '../../../src/engine/geofence/gather.js';
import { rebuild, verify } from '../../../src/jobs/builder.js';
import { place, stay } from '../../engine/geofence/worlds.js';
import { eventually } from '../../support/eventually.js';
import { useWorlds } from '../../support/world.js';
import { address, depot, trip, YARD } from './events.js';

const newWorld = useWorlds();
const FAR = place(20_000, 0);
const lessons = jest.spyOn(Gatherer.prototype, 'finish');

/** The pings behind the depot's fence, and whether it had to be learned to say so. */
async function ask(world) {
  lessons.mockClear();
  const { geofence } = await world.ask('{ geofence(location: "depot") { evidence { pings } } }');
  return [geofence.evidence.pings, lessons.mock.calls.length > 0 ? 'learned' : 'kept'];
}

const storedRows = (world) => world.database.query('SELECT position FROM fences WHERE org = $1', [world.org]);
const ping = (shipment, point, minute) => ({ ping: { shipment, ...stay(point, minute, 1)[0] } });

/** The depot's fence, learned and stored. Shipment s1 has left the yard, and s2 is still there. */
async function learnedDepot() {
  const world = await newWorld();
  await world.record(depot(), ping('s1', FAR, 30));
  expect(await ask(world)).toEqual([29, 'learned']);
  await eventually(async () => (await storedRows(world)).length === 1);
  return world;
}

describe.each([
  ['in a running server', (world) => world],
  ['after a restart', (world) => world.another()],
])('%s', (_, serverOf) => {
  test.each([
    ['nothing', [], [29, 'kept']],
    ['a distant ping', [ping('s1', FAR, 40)], [29, 'kept']],
    ['a passing truck with no stop there', trip('other', ['shop'], stay(YARD, 500)), [29, 'kept']],
    ['a shipment that has not come near yet', trip('next', ['depot'], stay(FAR, 500)), [29, 'kept']],
    [
      'a distant location, or a new name',
      [address('shop', FAR), address('depot', place(0, 0), { name: 'New' })],
      [29, 'kept'],
    ],
    ['a ping in the yard', [ping('s2', YARD, 70)], [30, 'learned']],
    ['a distant ping that shows the last one was moving', [ping('s2', FAR, 70)], [28, 'learned']],
    [
      'a stop moved elsewhere',
      [{ stop: { shipment: 's2', location: 'shop', sequence: 1 } }],
      [19, 'learned'],
    ],
    ['a voided ping', [{ void: { event: 's2/3' } }], [28, 'learned']],
    ['a new neighbour', [address('shop', place(1500, 0))], [29, 'learned']],
  ])('recording %s', async (_, events, expected) => {
    const world = await learnedDepot();
    if (events.length > 0) await world.record(events);
    expect(await ask(serverOf(world))).toEqual(expected);
  });
});

test('many requests at once learn a fence once', async () => {
  const world = await newWorld();
  await world.record(depot());
  await Promise.all(Array.from({ length: 8 }, () => ask(world)));
  expect(lessons).toHaveBeenCalledTimes(1);
});

test('verify finds a wrong fence and a wrong span, and rebuild mends both', async () => {
  const world = await learnedDepot();
  const { database, org } = world;
  const differences = async () => {
    const found = [];
    for await (const difference of verify(database, org)) found.push(difference);
    return found;
  };
  await world.build();
  await world.record(ping('s2', YARD, 70));
  expect(await differences()).toEqual([]);

  await database.query(
    `UPDATE fences SET learned = replace(learned::text, '"pings":29', '"pings":1')::json WHERE org = $1`,
    [org],
  );
  await database.query(`UPDATE shipment_spans SET first_ms = 7 WHERE org = $1 AND shipment = 's3'`, [org]);
  expect(await differences()).toEqual([
    'shipment spans: SHIPMENT "s3": its span differs from its pings',
    'fences: LOCATION "depot": its stored fence differs from one learned anew',
  ]);
  await rebuild(database, org);
  expect(await differences()).toEqual([]);
  expect(await ask(world.another())).toEqual([30, 'learned']);
});
