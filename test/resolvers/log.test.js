import { formatMark } from '../../src/engine/log/mark.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const RECORD = 'mutation ($events: [EventInput!]!) { record(events: $events) { recorded duplicates mark } }';
const at = '2026-03-02T10:00:00.000Z';
const move = (id, fields) => ({ id, stockMove: { sku: 'a', at, quantity: 1, ...fields } });
const ids = async (world, args = 'first: 100') =>
  (await world.ask(`{ events(${args}) { nodes { id } } }`)).events.nodes.map(({ id }) => id);

const ONE_OF_EACH = [
  { stockMove: { sku: 'a', at, quantity: 2, from: 'available', to: 'damaged', location: 'x' } },
  { stockCount: { sku: 'a', at, quantity: 2, state: 'available' } },
  { itemMove: { sku: 'a', item: 'i', at, state: 'sold' } },
  { order: { shopper: 's', order: 'o', start: at, end: at, role: 'picker' } },
  { shift: { shopper: 's', start: at, end: at } },
  { message: { case: 'c', at, handler: 'ROBOT', outcome: 'RESOLVED', text: 'Hello', customer: 'u' } },
  { location: { location: 'l', latitude: 1.5, longitude: -2.5, name: 'Yard' } },
  { stop: { shipment: 't', location: 'm', sequence: 1 } },
  { ping: { shipment: 't', at, latitude: 1.5, longitude: -2.5 } },
  { describe: { subject: 'CUSTOMER', key: 'u', attributes: [{ name: 'region', value: null }] } },
  { void: { event: 'stockCount', reason: 'Wrong shelf' } },
].map((event) => ({ id: Object.keys(event)[0], ...event }));

test('every kind of event comes back as it was recorded, and a second sending adds nothing', async () => {
  const world = await newWorld();
  expect((await world.ask(RECORD, { events: ONE_OF_EACH })).record).toMatchObject({
    recorded: 11,
    duplicates: 0,
  });
  expect((await world.ask(RECORD, { events: ONE_OF_EACH })).record).toMatchObject({
    recorded: 0,
    duplicates: 11,
  });
  const { events, organisation } = await world.ask(
    '{ events { nodes { id kind body voided } } organisation { events } }',
  );
  expect(events.nodes.map(({ id, kind, body }) => ({ id, [kind]: body }))).toEqual(ONE_OF_EACH);
  expect([events.nodes.filter(({ voided }) => voided).map(({ id }) => id), organisation.events]).toEqual([
    ['stockCount'],
    11,
  ]);
});

test('events are found by subject, key and time, with their voids', async () => {
  const world = await newWorld();
  await world.record(ONE_OF_EACH, move('later', { at: '2026-03-03T00:00:00Z' }), move('other', { sku: 's' }));
  expect(await ids(world, 'subject: SKU, key: "a"')).toEqual([
    'stockMove',
    'stockCount',
    'itemMove',
    'void',
    'later',
  ]);
  expect(await ids(world, 'key: "s"')).toEqual(['order', 'shift', 'other']);
  expect(await ids(world, 'subject: SHIPMENT')).toEqual(['stop', 'ping']);
  expect(await ids(world, 'range: { from: "2026-03-03", to: "2026-03-04" }')).toEqual(['later']);
});

test("pages of events keep the first page's mark, at which a later void has not happened", async () => {
  const world = await newWorld();
  await world.record(move('1'), move('2'));
  const page =
    'query ($after: String) { events(first: 1, after: $after) { nodes { id voided } pageInfo { hasNextPage endCursor } } }';
  const { endCursor } = (await world.ask(page)).events.pageInfo;
  await world.record({ void: { event: '2' } });
  expect((await world.ask(page, { after: endCursor })).events).toMatchObject({
    nodes: [{ id: '2', voided: false }],
    pageInfo: { hasNextPage: false },
  });
});

test('keys include the ones that an event only mentions, in byte order, and a prefix is no pattern', async () => {
  const world = await newWorld();
  await world.record(
    ONE_OF_EACH,
    ['a%b', 'a_', 'B', 'a😀', 'a\uFFFD'].map((sku) => move(sku, { sku })),
  );
  expect(
    await world.ask(`{
      skus: keys(subject: SKU) { nodes } some: keys(subject: SKU, startsWith: "a%") { nodes }
      locations: keys(subject: LOCATION) { nodes } customers: keys(subject: CUSTOMER) { nodes }
    }`),
  ).toEqual({
    skus: { nodes: ['B', 'a', 'a%b', 'a_', 'a\uFFFD', 'a😀'] },
    some: { nodes: ['a%b'] },
    locations: { nodes: ['l', 'm'] },
    customers: { nodes: ['u'] },
  });
});

test('a key reads and writes only the events of its own domains', async () => {
  const world = await newWorld();
  await world.record(ONE_OF_EACH);
  const partner = world.another({ scopes: ['EVENTS_READ', 'SATURATION_READ', 'SATURATION_WRITE'] });
  expect([await ids(partner), await ids(partner, 'key: "a"')]).toEqual([['order', 'shift'], []]);
  expect(await partner.refusal(RECORD, { events: [move('new')] })).toBe(
    'FORBIDDEN: events[0]: this stockMove needs an API key with the scope INVENTORY_WRITE.',
  );
});

test('organisations share no events, ids or marks', async () => {
  const [ours, theirs] = [await newWorld(), await newWorld()];
  const mark = await theirs.record(move('same', { quantity: 9 }));
  await ours.record(move('same'));
  expect(await ours.ask('{ inventory(sku: "a") { available } }')).toEqual({ inventory: { available: 1 } });
  expect(await ours.refusal(`{ events(knownAt: "${mark}") { nodes { id } } }`)).toBe(
    `BAD_USER_INPUT: knownAt: ${mark} is not a mark of this organisation.`,
  );
});

test('a mark ahead of the log is refused', async () => {
  const world = await newWorld();
  const mark = formatMark({ org: world.org, position: 1, clockMs: 0 });
  expect(await world.refusal(`{ events(knownAt: "${mark}") { nodes { id } } }`)).toBe(
    `BAD_USER_INPUT: knownAt: ${mark} is ahead of the log, which has 0 events.`,
  );
});

test('one bad event fails its batch, and is named by index and field', async () => {
  const world = await newWorld({ limits: { events: 2 } });
  expect(await world.refusal(RECORD, { events: [move('1'), move('2', { to: ' ' })] })).toBe(
    'BAD_USER_INPUT: events[1]: stockMove.to: " " is blank; name a state, such as "available".',
  );
  expect(await world.refusal(RECORD, { events: ['1', '2', '3'].map((id) => move(id)) })).toBe(
    'LIMIT_EXCEEDED: events: it lists 3 events; the limit is 2.',
  );
  expect(await ids(world)).toEqual([]);
});
