import { STOCK } from '../../src/engine/inventory/stock-fold.js';
import { HOUR_MS } from '../../src/engine/time/instant.js';
import { startBuilder } from '../../src/jobs/background-builder.js';
import { rebuild, verify } from '../../src/jobs/builder.js';
import { foldSnapshots } from '../../src/jobs/fold-snapshots.js';
import { readHistories } from '../../src/store/histories.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const move = (hour, quantity = 1) => ({ stockMove: { sku: 'a', at: Math.round(hour * HOUR_MS), quantity } });
const hourly = (hours, every = 1) => Array.from({ length: hours }, (_, hour) => move(hour * every));
const coldStock = async (world) =>
  (await world.another().ask('{ inventory(sku: "a") { available } }')).inventory.available;

async function differences({ database, org }) {
  const found = [];
  for await (const difference of verify(database, org)) found.push(difference);
  return found;
}

/** What a cold read of the SKU at an hour has to fetch. */
async function fetched(world, hour) {
  const { position } = await world.ledger.pin();
  const request = {
    key: 'a',
    position,
    spans: [{ fromMs: hour * HOUR_MS, toMs: hour * HOUR_MS, openedBy: position }],
  };
  const [{ windows, facts }] = await readHistories(world.database, world.org, STOCK, [request]);
  return { windows: windows.length, facts: facts.length };
}

/** The stock's derivation, with `watch` told of each statement before it runs. */
function watching(watch, step) {
  const derivation = foldSnapshots(STOCK, step);
  const advance = (sql, ...rest) => {
    const query = async (text, values) => {
      await watch(text, values);
      return sql.query(text, values);
    };
    return derivation.advance({ query, arrays: sql.arrays.bind(sql) }, ...rest);
  };
  return { derivations: [{ ...derivation, advance }] };
}

test('once built, a cold read takes one snapshot and no events, and snapshots start on the hour', async () => {
  const world = await newWorld();
  await world.record(hourly(2000, 0.37));
  expect(await fetched(world, 500)).toEqual({ windows: 0, facts: 2000 });
  await world.build();
  expect(await fetched(world, 500)).toEqual({ windows: 1, facts: 0 });
  const starts = await world.database.arrays(
    'SELECT start_ms FROM snapshots WHERE org = $1 AND start_ms > 0',
    [world.org],
  );
  expect(new Set(starts.map(([startMs]) => startMs % HOUR_MS))).toEqual(new Set([0]));
});

test('an hour with very many events is cut within the hour', async () => {
  const world = await newWorld();
  await world.record(hourly(3000, 1 / 3600));
  await world.build();
  const [[windows]] = await world.database.arrays('SELECT count(*) FROM snapshots WHERE org = $1', [
    world.org,
  ]);
  expect([windows > 3, await coldStock(world)]).toEqual([true, 3000]);
});

test("a backdated event committed between the builder's read and its write is not lost", async () => {
  const world = await newWorld();
  await world.record(hourly(300));
  await world.build(
    watching((text) => text.includes('INSERT INTO snapshots') && world.record(move(5, 1000))),
  );
  expect(await coldStock(world)).toBe(1300);
  expect(await differences(world)).toEqual([]);
});

test('an event two years late is repaired a few snapshots at a time, and is right before and after', async () => {
  const world = await newWorld();
  await world.record(hourly(4400, 4));
  await world.build();
  await world.record(move(1, 1000));
  expect(await coldStock(world)).toBe(5400);

  const writes = [];
  const step = { positions: 1000, keys: 10, facts: 1000, windows: 8, floor: 8 };
  await world.build(
    watching((text, values) => text.includes('INSERT INTO snapshots') && writes.push(values[3].length), step),
  );
  expect(writes.length).toBeGreaterThan(5);
  expect(Math.max(...writes)).toBeLessThanOrEqual(9);
  expect(await fetched(world, 17_000)).toEqual({ windows: 1, facts: 0 });
  expect([await coldStock(world), await differences(world)]).toEqual([5400, []]);
});

test('two builders at once leave what one would', async () => {
  const world = await newWorld();
  await world.record(hourly(1000));
  const derivations = [foldSnapshots(STOCK, { positions: 100, keys: 10, facts: 100, windows: 8, floor: 8 })];
  expect(await Promise.all([world.build({ derivations }), world.build({ derivations })])).toEqual([
    true,
    true,
  ]);
  expect([await coldStock(world), await differences(world)]).toEqual([1000, []]);
});

test.each([
  [
    `UPDATE snapshots SET state = set_byte(state, length(state) - 1, 7) WHERE org = $1 AND start_ms = ${64 * HOUR_MS}`,
    'the snapshot from 1970-01-03T16:00:00.000Z differs from a replay',
  ],
  [
    `DELETE FROM snapshots WHERE org = $1 AND start_ms = ${64 * HOUR_MS}`,
    'its snapshots do not cover all of time',
  ],
])('verify finds what %s did, and rebuild mends it', async (damage, finding) => {
  const world = await newWorld();
  await world.record(hourly(300));
  await world.build();
  await world.database.query(damage, [world.org]);
  expect(await differences(world)).toEqual([`stock: SKU "a": ${finding}`]);

  const meanwhile = [];
  await rebuild(world.database, world.org, { onStep: () => void meanwhile.push(coldStock(world)) });
  expect(new Set(await Promise.all(meanwhile))).toEqual(new Set([300]));
  expect(await differences(world)).toEqual([]);
});

test('the background builder takes up a log by itself', async () => {
  const world = await newWorld();
  await world.record(hourly(100));
  const errors = [];
  const builder = startBuilder(world.database.url, (error) => errors.push(error));
  while ((await fetched(world, 50)).facts > 0 && errors.length === 0)
    await new Promise((done) => setTimeout(done, 100));
  await builder.stop();
  expect(errors).toEqual([]);
});
