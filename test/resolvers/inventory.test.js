import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const on = (time) => (time.length > 12 ? time : `2026-03-02T${time}Z`);
const move = (time, quantity, more) => ({ stockMove: { sku: 'a', at: on(time), quantity, ...more } });
const count = (time, quantity, more) => ({ stockCount: { sku: 'a', at: on(time), quantity, ...more } });
const itemMove = (time, state, location) => ({
  itemMove: { sku: 'a', item: 'i', at: on(time), state, location },
});
const describeSku = (key, ...pairs) => ({
  describe: { subject: 'SKU', key, attributes: pairs.map(([name, value]) => ({ name, value })) },
});

async function stock(world, time, fields = 'available', knownAt) {
  const query = `query ($at: Instant, $knownAt: Mark) { inventory(sku: "a", at: $at, knownAt: $knownAt) { ${fields} } }`;
  const { inventory } = await world.ask(query, { at: time && on(time), knownAt });
  return fields === 'available' ? inventory.available : inventory;
}

test('a receipt dated before a count changes the morning and not the afternoon', async () => {
  const world = await newWorld();
  await world.record(count('12:00', 1));
  await stock(world, '15:00');
  await world.record(move('09:00', 42));
  expect([await stock(world, '10:00'), await stock(world, '15:00')]).toEqual([42, 1]);
});

test('a late item move lands between two others, and the next one keeps its location', async () => {
  const world = await newWorld();
  await world.record(itemMove('08:00', 'available', 'north'), itemMove('12:00', 'sold'));
  await world.record(itemMove('10:00', 'reserved', 'south'));
  const places = 'locations { location states { state quantity } }';
  expect(await stock(world, '11:00', places)).toEqual({
    locations: [{ location: 'south', states: [{ state: 'reserved', quantity: 1 }] }],
  });
  expect(
    await world.ask(
      '{ item(sku: "a", item: "i") { state location since } none: item(sku: "a", item: "j") { state } }',
    ),
  ).toEqual({
    item: { state: 'sold', location: 'south', since: '2026-03-02T12:00:00.000Z' },
    none: null,
  });
});

test('an event exactly on the hour counts at that instant and in the bucket that it opens', async () => {
  const world = await newWorld();
  await world.record(move('10:00', 5));
  expect([await stock(world, '09:59:59.999'), await stock(world, '10:00')]).toEqual([0, 5]);
  const { inventoryHistory } = await world.ask(
    `{ inventoryHistory(sku: "a", range: { from: "${on('09:00')}", to: "${on('11:00')}" }) { buckets { open close min max } } }`,
  );
  expect(inventoryHistory.buckets).toEqual([
    { open: 0, close: 0, min: 0, max: 0 },
    { open: 5, close: 5, min: 5, max: 5 },
  ]);
});

test('events that share a millisecond count in log order', async () => {
  const [first, second] = [await newWorld(), await newWorld()];
  await first.record(count('10:00', 3), move('10:00', 5));
  await second.record(move('10:00', 5), count('10:00', 3));
  expect([await stock(first), await stock(second)]).toEqual([8, 3]);
});

test('history shows two seconds in stock, but not a value that never held for an instant', async () => {
  const world = await newWorld();
  await world.record(move('10:20:00', 1), move('10:20:02', -1), move('10:30', 99), move('10:30', -99));
  const { inventoryHistory } = await world.ask(`{
    inventoryHistory(sku: "a", range: { from: "${on('10:00')}", to: "${on('11:00')}" }) {
      buckets { open close min max } stockOuts { start end } inStockShare
    }
  }`);
  expect(inventoryHistory).toEqual({
    buckets: [{ open: 0, close: 0, min: 0, max: 1 }],
    stockOuts: [
      { start: on('10:00:00.000'), end: on('10:20:00.000') },
      { start: on('10:20:02.000'), end: on('11:00:00.000') },
    ],
    inStockShare: 2 / 3600,
  });
});

test('a void that arrives before its target withdraws it, and the SKU is still known', async () => {
  const world = await newWorld();
  await world.record({ void: { event: 'target' } });
  expect(await stock(world, undefined, 'known available')).toEqual({ known: false, available: 0 });
  await world.record({ id: 'target', ...move('10:00', 5) });
  expect(await stock(world, undefined, 'known available')).toEqual({ known: true, available: 0 });
});

test('events dated next year or before 1970 count from their own time', async () => {
  const world = await newWorld();
  const nextYear = new Date(Date.now() + 365 * 86_400_000).toISOString();
  await world.record(move(nextYear, 5), move('1912-04-15T02:20:00Z', 1));
  expect([
    await stock(world, '1912-04-15T02:19:59Z'),
    await stock(world),
    await stock(world, nextYear),
  ]).toEqual([0, 1, 6]);
});

test('a total passes 2^31 exactly, and one past 2^53 is refused until a count settles it', async () => {
  const world = await newWorld();
  await world.record(
    move('08:00', 2 ** 31),
    move('09:00', 2 ** 31 + 1),
    move('10:00', Number.MAX_SAFE_INTEGER),
  );
  await world.record(move('11:00', -Number.MAX_SAFE_INTEGER), count('12:00', 7));
  expect([await stock(world, '09:00'), await stock(world, '12:00')]).toEqual([2 ** 32 + 1, 7]);
  await expect(stock(world, '11:00')).rejects.toThrow(
    'A total is too large to be exact; the limit is 9007199254740991.',
  );
});

test('knownAt ignores later events, voids and descriptions, and sets the clock', async () => {
  const world = await newWorld();
  const then = await world.record({ id: 'first', ...move('10:00', 5) }, describeSku('a', ['colour', 'red']));
  await world.record(move('09:00', 1), { void: { event: 'first' } }, describeSku('a', ['colour', 'blue']));
  const fields = 'at available attributes { value }';
  const { events } = await world.ask('{ events(first: 1) { nodes { recordedAt } } }');
  expect(await stock(world, undefined, fields, then)).toEqual({
    at: events.nodes[0].recordedAt,
    available: 5,
    attributes: [{ value: 'red' }],
  });
  expect(await stock(world, undefined, fields)).toMatchObject({
    available: 1,
    attributes: [{ value: 'blue' }],
  });
});

test('a description replaces the names that it gives, removes on null, and can be voided', async () => {
  const world = await newWorld();
  const attributes = async () =>
    (await stock(world, undefined, 'attributes { name value }')).attributes.map(Object.values);
  await world.record(
    describeSku('a', ['size', 'M'], ['material', 'wool'], ['material', 'silk'], ['colour', 'red']),
  );
  await world.record({ id: 'second', ...describeSku('a', ['size', 'L'], ['colour', null]) });
  expect(await attributes()).toEqual([
    ['material', 'wool'],
    ['material', 'silk'],
    ['size', 'L'],
  ]);
  await world.record({ void: { event: 'second' } });
  expect(await attributes()).toEqual([
    ['colour', 'red'],
    ['material', 'wool'],
    ['material', 'silk'],
    ['size', 'M'],
  ]);
});

test('a change totals its flows by state, with a negative move the other way round', async () => {
  const world = await newWorld();
  await world.record(
    move('08:00', 10),
    move('09:00', 2, { from: 'available', to: 'Damaged' }),
    move('10:00', -3),
  );
  const { inventoryChange } = await world.ask(`{
    inventoryChange(sku: "a", from: "${on('08:00')}", to: "${on('10:00')}") {
      before { available } after { available } available states { state quantity } flows { from to quantity }
    }
  }`);
  expect(inventoryChange).toEqual({
    before: { available: 10 },
    after: { available: 5 },
    available: -5,
    states: [
      { state: 'available', quantity: -5 },
      { state: 'damaged', quantity: 2 },
    ],
    flows: [
      { from: 'available', to: 'damaged', quantity: 2 },
      { from: 'available', to: null, quantity: 3 },
    ],
  });
});

describe('the catalogue', () => {
  const PAGE = `query ($inStock: Boolean, $where: [AttributeFilter!], $first: Int, $after: String) {
    catalogue(inStock: $inStock, where: $where, first: $first, after: $after) {
      nodes { sku available } totalCount pageInfo { hasNextPage endCursor }
    }
  }`;
  async function wardrobe() {
    const world = await newWorld();
    await world.record(['blend', 'plain', 'wool'].map((sku) => move('10:00', 1, { sku })));
    await world.record(describeSku('blend', ['material', 'wool'], ['material', 'polyester']));
    await world.record(describeSku('wool', ['material', 'wool']), describeSku('Zero', ['material', 'silk']));
    return world;
  }

  test.each([
    [{ first: null }, ['Zero', 'blend', 'plain', 'wool']],
    [{ inStock: false }, ['Zero']],
    [{ inStock: true, where: [{ name: 'material', notIn: ['polyester'] }] }, ['plain', 'wool']],
    [{ where: [{ name: 'material', notIn: ['polyester'], exists: true }] }, ['Zero', 'wool']],
    [
      {
        where: [
          { name: 'material', in: ['wool'] },
          { name: 'material', in: ['polyester'] },
        ],
      },
      ['blend'],
    ],
    [{ where: [{ name: 'material', exists: false }] }, ['plain']],
  ])('with %j lists %j', async (variables, skus) => {
    const { catalogue } = await (await wardrobe()).ask(PAGE, variables);
    expect([catalogue.nodes.map(({ sku }) => sku), catalogue.totalCount]).toEqual([skus, skus.length]);
  });

  test("keeps its first page's mark while events land", async () => {
    const world = await wardrobe();
    const { catalogue: first } = await world.ask(PAGE, { first: 2 });
    await world.record(move('10:00', 5, { sku: 'wool' }), move('10:00', 5, { sku: 'new' }));
    const { catalogue: second } = await world.ask(PAGE, { first: 2, after: first.pageInfo.endCursor });
    expect(first.pageInfo.hasNextPage).toBe(true);
    expect(second).toMatchObject({
      nodes: [
        { sku: 'plain', available: 1 },
        { sku: 'wool', available: 1 },
      ],
      totalCount: 4,
      pageInfo: { hasNextPage: false },
    });
  });

  test('finds matches that lie many runs apart', async () => {
    const world = await newWorld();
    await world.record(
      Array.from({ length: 2500 }, (_, nth) => move('10:00', nth % 1200 ? 0 : 1, { sku: `s${1e4 + nth}` })),
    );
    const { catalogue } = await world.ask(PAGE, { inStock: true, first: 3 });
    expect(catalogue.nodes.map(({ sku }) => sku)).toEqual(['s10000', 's11200', 's12400']);
  });
});

test.each([
  ['inventory(sku: "") { sku }', 'BAD_USER_INPUT: sku: it is empty; give 1 to 512 bytes of text.'],
  ['inventories(skus: ["a", "b", "c"]) { sku }', 'LIMIT_EXCEEDED: skus: it lists 3 values; the limit is 2.'],
  [
    'catalogue(first: 1, after: "x") { totalCount }',
    'BAD_USER_INPUT: after: "x" is not a cursor of this list; give the endCursor of its previous page.',
  ],
  [
    `inventoryChange(sku: "a", from: "${on('10:00')}", to: "${on('09:00')}") { available }`,
    'BAD_USER_INPUT: to: 2026-03-02T09:00:00.000Z is before from, 2026-03-02T10:00:00.000Z; swap them.',
  ],
  [
    'inventory(sku: "a", knownAt: "9000-01-01T00:00:00Z") { sku }',
    expect.stringContaining('knownAt: 9000-01-01T00:00:00.000Z has not come yet'),
  ],
  [
    'inventoryHistory(sku: "a", range: { from: "2000-01-01", to: "2020-01-01" }) { inStockShare }',
    expect.stringContaining('LIMIT_EXCEEDED'),
  ],
])('%s is refused', async (field, refusal) => {
  expect(await (await newWorld({ limits: { keys: 2 } })).refusal(`{ ${field} }`)).toEqual(refusal);
});
