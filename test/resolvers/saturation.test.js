import { hourRows } from '../../src/engine/saturation/rows.js';
import { saturationRows } from '../../src/loaders/saturation/rows.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const at = (time) => time && `2024-06-01T${time}:00.000Z`;
const order = (shopper, order, start, end, role) => ({
  order: { shopper, order, start: at(start), end: at(end), role },
});
const shift = (shopper, start, end, role) => ({ shift: { shopper, start: at(start), end: at(end), role } });
const livesIn = (key, value) => ({
  describe: { subject: 'SHOPPER', key, attributes: [{ name: 'city', value }] },
});
const IN_MILAN = 'where: [{ name: "city", in: ["milan"] }]';
const DAY = 'range: { from: "2024-06-01", to: "2024-06-02" }';

const dayOfAda = async (world, fields, more = '') =>
  (await world.ask(`{ saturation(shopper: "ada", date: "2024-06-01" ${more}) { ${fields} } }`)).saturation;

describe('saturation', () => {
  test('answers with every field', async () => {
    const world = await newWorld();
    await world.record(
      order('ada', 'b', '09:30', '10:15', 'picker'),
      order('ada', 'a', '09:00', '09:45'),
      shift('ada', '09:00', '11:30'),
      livesIn('ada', 'milan'),
    );
    const fields = `shopper date timeZone known workedMinutes batchedMinutes availableMinutes availableFrom
      saturation provisional hours { hour start end workedMinutes batchedMinutes shiftMinutes saturation }
      orders { order start end role } shifts { start end } attributes { name value }`;
    const hour = (hour, start, end, workedMinutes, batchedMinutes, shiftMinutes, saturation) => {
      return {
        hour,
        start: at(start),
        end: at(end),
        workedMinutes,
        batchedMinutes,
        shiftMinutes,
        saturation,
      };
    };
    expect(await dayOfAda(world, fields, 'timeZone: "Europe/Rome"')).toEqual({
      shopper: 'ada',
      date: '2024-06-01',
      timeZone: 'Europe/Rome',
      known: true,
      workedMinutes: 75,
      batchedMinutes: 15,
      availableMinutes: 150,
      availableFrom: 'SHIFTS',
      saturation: 0.5,
      provisional: false,
      hours: [
        hour(11, '09:00', '10:00', 60, 15, 60, 1),
        hour(12, '10:00', '11:00', 15, 0, 60, 0.25),
        hour(13, '11:00', '12:00', 0, 0, 30, 0),
      ],
      orders: [
        { order: 'a', start: at('09:00'), end: at('09:45'), role: null },
        { order: 'b', start: at('09:30'), end: at('10:15'), role: 'picker' },
      ],
      shifts: [{ start: at('09:00'), end: at('11:30') }],
      attributes: [{ name: 'city', value: 'milan' }],
    });
  });

  test('a shopper is unknown until any event names them', async () => {
    const world = await newWorld();
    const fields = 'known timeZone saturation hours { hour }';
    expect(await dayOfAda(world, fields)).toEqual({
      known: false,
      timeZone: 'UTC',
      saturation: null,
      hours: [],
    });
    await world.record(livesIn('ada', 'milan'));
    expect(await dayOfAda(world, 'known')).toEqual({ known: true });
  });

  test('a role keeps its own orders, and its own shifts with those of no role', async () => {
    const world = await newWorld();
    await world.record(
      [order('ada', 'a', '09:00', '09:10', 'driver'), order('ada', 'b', '09:00', '09:30', 'picker')],
      [order('ada', 'c', '09:00', '09:50'), shift('ada', '09:00', '10:00')],
      [shift('ada', '10:00', '10:40', 'driver'), shift('ada', '12:00', '18:00', 'picker')],
    );
    expect(await dayOfAda(world, 'workedMinutes availableMinutes', 'role: "driver"')).toEqual({
      workedMinutes: 10,
      availableMinutes: 100,
    });
  });

  test('voiding a correction brings back the order as it was, and knownAt shows each stage', async () => {
    const world = await newWorld();
    const marks = [];
    for (const event of [
      order('ada', 'a', '09:00'),
      { id: 'end', ...order('ada', 'a', '09:00', '09:30') },
      { id: 'correction', ...order('ada', 'a', '09:00', '09:45') },
      { void: { event: 'correction' } },
      { void: { event: 'end' } },
    ]) {
      marks.push(await world.record(event));
    }
    const stages = marks.map((mark) => dayOfAda(world, 'workedMinutes provisional', `knownAt: "${mark}"`));
    expect((await Promise.all(stages)).map(Object.values)).toEqual([
      [720, true],
      [30, false],
      [45, false],
      [30, false],
      [720, true],
    ]);
  });

  test("an open order runs to the mark's clock, for ever after", async () => {
    const world = await newWorld();
    const start = Date.now() - 3_600_000;
    const knownAt = await world.record({ order: { shopper: 'ada', order: 'a', start } });
    const range = { from: new Date(start).toISOString(), to: new Date(start + 864e5).toISOString() };
    const worked = async () => {
      const { fleetSaturation } = await world.ask(
        'query ($range: Range!, $knownAt: Mark) { fleetSaturation(range: $range, knownAt: $knownAt) { workedMinutes } }',
        { range, knownAt },
      );
      return fleetSaturation.reduce((total, { workedMinutes }) => total + workedMinutes, 0);
    };
    const [{ recorded_ms }] = await world.database.query('SELECT recorded_ms FROM events WHERE org = $1', [
      world.org,
    ]);
    await world.record({ order: { shopper: 'ada', order: 'a', start, end: start + 1 } });
    expect(await worked()).toBeCloseTo((recorded_ms - start) / 60_000, 8);
  });
});

describe('saturations', () => {
  const PAGE = 'nodes { shopper } pageInfo { hasNextPage endCursor } totalCount';
  const list = async (world, more = '') => {
    const { saturations } = await world.ask(`{ saturations(date: "2024-06-01" ${more}) { ${PAGE} } }`);
    return {
      ...saturations,
      ...saturations.pageInfo,
      shoppers: saturations.nodes.map(({ shopper }) => shopper),
    };
  };

  let world;
  beforeAll(async () => {
    world = await newWorld();
    await world.record(
      [
        order('dario', 'a', '09:00', '10:00'),
        shift('bruno', '09:00', '10:00'),
        order('ada', 'a', '09:00', '10:00', 'driver'),
      ],
      [order('chiara', 'no length', '09:00', '09:00'), livesIn('dario', 'milan'), livesIn('elena', 'milan')],
    );
  });

  test.each([
    ['', ['ada', 'bruno', 'dario']],
    ['role: "driver"', ['ada', 'bruno']],
    [IN_MILAN, ['dario']],
    ['shoppers: ["nobody", "elena", "ada", "elena"]', ['ada', 'elena', 'nobody']],
    [`shoppers: ["elena", "ada"], ${IN_MILAN}`, ['elena']],
    ['shoppers: []', []],
    ['shoppers: null, where: null, role: null, first: null', ['ada', 'bruno', 'dario']],
  ])('(%s) lists %j', async (more, shoppers) => {
    expect(await list(world, more)).toMatchObject({
      shoppers,
      totalCount: shoppers.length,
      hasNextPage: false,
    });
  });

  test('a list of shoppers is paged too', async () => {
    const more = 'first: 2, shoppers: ["c", "b", "a"]';
    const { endCursor } = await list(world, more);
    expect(await list(world, `${more}, after: "${endCursor}"`)).toMatchObject({
      shoppers: ['c'],
      totalCount: 3,
    });
  });

  test('pages cover a fleet of several runs once, and stay on the first mark', async () => {
    const large = await newWorld();
    const names = Array.from({ length: 1500 }, (_, index) => `s${1000 + index}`);
    const working = names.filter((_, index) => index % 3 > 0);
    await large.record(
      names.map((name) => order(name, 'a', '09:00', working.includes(name) ? '09:30' : '09:00')),
    );
    const first = await list(large, 'first: 600');
    await large.record(order('z', 'a', '09:00', '09:30'));
    const second = await list(large, `first: 600, after: "${first.endCursor}"`);
    expect([...first.shoppers, ...second.shoppers]).toEqual(working);
    expect([first.hasNextPage, second.hasNextPage, second.totalCount]).toEqual([true, false, 1000]);
    expect(await large.ask(`{ fleetSaturation(${DAY}, every: DAY) { shoppersWorking } }`)).toEqual({
      fleetSaturation: [{ shoppersWorking: 1001 }],
    });
  });
});

describe('fleetSaturation', () => {
  test('finds available time by the whole day, then clips it to every bucket', async () => {
    const world = await newWorld();
    await world.record(
      [
        order('ada', 'a', '09:00', '09:10'),
        order('bruno', 'a', '09:30', '10:30'),
        shift('bruno', '20:00', '21:00'),
      ],
      shift('chiara', '10:45', '11:00'),
    );
    const { fleetSaturation } = await world.ask(`{
      fleetSaturation(range: { from: "${at('09:20')}", to: "${at('11:30')}" }) {
        start end shoppersWorking workedMinutes availableMinutes shiftMinutes saturation
      }
    }`);
    expect(fleetSaturation.map(Object.values)).toEqual([
      [at('09:20'), at('10:00'), 1, 30, 40, 0, 0.75],
      [at('10:00'), at('11:00'), 1, 30, 15, 15, 2],
      [at('11:00'), at('11:30'), 0, 0, 0, 0, null],
    ]);
  });

  test('a new description applies to all of history, but not to an earlier mark', async () => {
    const world = await newWorld();
    const before = await world.record(order('ada', 'a', '09:00', '09:10'), livesIn('ada', 'turin'));
    await world.record(livesIn('ada', 'milan'));
    expect(
      await world.ask(`{
        now: fleetSaturation(${DAY}, every: DAY, ${IN_MILAN}) { workedMinutes }
        earlier: fleetSaturation(${DAY}, every: DAY, ${IN_MILAN}, knownAt: "${before}") { workedMinutes }
      }`),
    ).toEqual({ now: [{ workedMinutes: 10 }], earlier: [{ workedMinutes: 0 }] });
  });

  test('an empty range has no bucket', async () => {
    const world = await newWorld();
    await world.record(order('ada', 'a', '09:00', '11:00'));
    const query = `{ fleetSaturation(range: { from: "${at('10:00')}", to: "${at('10:00')}" }) { start } }`;
    expect(await world.ask(query)).toEqual({ fleetSaturation: [] });
  });
});

test.each([
  [
    '{ fleetSaturation(range: { from: "2024-06-02", to: "2024-06-01" }) { start } }',
    'BAD_USER_INPUT: range ends at 2024-06-01, before it starts at 2024-06-02; swap from and to.',
  ],
  [
    '{ fleetSaturation(range: { from: "2024-01-01", to: "2025-01-01" }, every: MINUTE) { start } }',
    'LIMIT_EXCEEDED: range has about 527040 buckets of one MINUTE; the limit is 100000.',
  ],
  [
    '{ saturations(date: "2024-06-01", first: 1001) { totalCount } }',
    'LIMIT_EXCEEDED: first: it asks for 1001 rows; the limit is 1000.',
  ],
])('%s is refused', async (query, message) => {
  expect(await (await newWorld()).refusal(query)).toBe(message);
});

test.each([
  ['saturation', '(shopper: "ada", date: "2024-06-01") { known }'],
  ['saturations', '(date: "2024-06-01") { totalCount }'],
  ['fleetSaturation', `(${DAY}) { start }`],
])('%s needs SATURATION_READ', async (field, rest) => {
  const world = await newWorld({ scopes: ['SATURATION_WRITE', 'INVENTORY_READ'] });
  const query = `{ ${field}${rest} }`;
  expect(await world.refusal(query)).toBe(
    `FORBIDDEN: ${field} needs an API key with the scope SATURATION_READ.`,
  );
  expect(await world.another({ scopes: ['SATURATION_READ'] }).ask(query)).toHaveProperty(field);
});

test("one shopper's report comes in batches, with no row lost between them", async () => {
  const world = await newWorld();
  await world.record({ order: { shopper: 'ada', order: 'a', start: 0, end: '9999-12-31T00:00:00Z' } });
  const { view } = await world.context();
  const batches = [];
  for await (const rows of saturationRows(view, hourRows, { start: 0, end: 4500 * 3_600_000 }, 'UTC')) {
    batches.push([rows[0].start / 3_600_000, rows.length]);
  }
  expect(batches).toEqual(Array.from({ length: 9 }, (_, nth) => [500 * nth, 500]));
});
