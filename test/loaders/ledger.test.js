import { STOCK } from '../../src/engine/inventory/stock-fold.js';
import { eventFromInput } from '../../src/engine/log/event-input.js';
import { HOUR_MS } from '../../src/engine/time/instant.js';
import { stockOf } from '../../src/loaders/inventory.js';
import { appendLocked } from '../../src/store/append.js';
import { readHistories } from '../../src/store/histories.js';
import { lockAwaited } from '../support/database.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const move = (quantity, sku = 'a') => ({ stockMove: { sku, at: 0, quantity } });
const available = async (world, knownAt) =>
  (
    await world.ask('query ($knownAt: Mark) { inventory(sku: "a", knownAt: $knownAt) { available } }', {
      knownAt,
    })
  ).inventory.available;
const total = async (view, sku = 'a') => {
  const timeline = await view.state(STOCK, sku);
  return timeline.availableAfter(timeline.length);
};

/** A server whose statements are counted, and which can be held up just after one of them. */
function watched(world, options) {
  const watch = { statements: [], after: undefined };
  const database = Object.create(world.database);
  for (const method of ['query', 'arrays']) {
    database[method] = async (text, values) => {
      watch.statements.push(text);
      const rows = await world.database[method](text, values);
      await watch.after?.(text);
      return rows;
    };
  }
  return Object.assign(watch, { server: new world.constructor(database, world.org, options) });
}

test("a server's next answer has what another server acknowledged", async () => {
  const reader = await newWorld();
  const writer = reader.another();
  for (let count = 1; count <= 20; count++) {
    await writer.record(move(1));
    expect(await available(reader)).toBe(count);
  }
});

test('requests share a read of the head, but not one that began before they arrived', async () => {
  const world = await newWorld();
  const watch = watched(world);
  await watch.server.ledger.pin();
  let later;
  watch.after = async () => {
    watch.after = undefined;
    await world.record(move(1));
    later = watch.server.ledger.pin();
  };
  const [first, second] = await Promise.all([watch.server.ledger.pin(), watch.server.ledger.pin()]);
  expect(first).toBe(second);
  expect([first.position, (await later).position]).toEqual([0, 1]);
});

test('many keys load in one statement, and then in none', async () => {
  const world = await newWorld();
  await world.record(['a', 'b', 'c'].map((sku) => move(1, sku)));
  const { server, statements } = watched(world);
  const view = await server.ledger.pin();
  statements.length = 0;
  await Promise.all(['a', 'b', 'c', 'a'].map((sku) => total(view, sku)));
  expect(view.state(STOCK, 'b')).not.toBeInstanceOf(Promise);
  expect(statements).toHaveLength(1);
});

test('reading the past leaves out later events that no snapshot has yet, and loses none of them', async () => {
  const world = await newWorld();
  const hourly = (from, count) =>
    Array.from({ length: count }, (_, nth) => ({
      stockMove: { sku: 'a', at: (from + nth) * HOUR_MS, quantity: 1 },
    }));
  await world.record(hourly(0, 200));
  await world.build();
  await world.record([...hourly(200, 50), ...hourly(10, 1)]);
  const view = await world.another().ledger.pin();
  const spans = [{ fromMs: 0, toMs: 0, openedBy: view.position }];
  const request = { key: 'a', position: view.position, spans };
  const [{ facts }] = await readHistories(world.database, world.org, STOCK, [request]);
  expect(facts.map(({ at }) => at)).toEqual([10 * HOUR_MS]);

  const availableAt = async (hour) => (await stockOf(view, 'a', { at: hour * HOUR_MS })).available;
  expect([await availableAt(20), await availableAt(100), await availableAt(249)]).toEqual([22, 102, 251]);
});

test('a view pinned earlier never sees later events, though the cache has moved on', async () => {
  const world = await newWorld();
  await world.record(move(1));
  const before = await world.ledger.pin();
  await total(before);
  await world.record(move(10));
  expect([await total(before), await available(world), await total(before)]).toEqual([1, 11, 1]);
});

test('a load that a write overtakes is topped up, not thrown away', async () => {
  const world = await newWorld();
  await world.record(move(1));
  const watch = watched(world);
  const before = await watch.server.ledger.pin();
  watch.after = async () => {
    watch.after = undefined;
    await watch.server.record(move(10));
  };
  expect(await total(before)).toBe(1);
  const now = await watch.server.ledger.pin();
  expect(now.state(STOCK, 'a')).not.toBeInstanceOf(Promise);
  expect(await total(now)).toBe(11);
});

test.each([0, 1, 2, 5])(
  'a log that went back and then took %i events gives nothing of the lost future',
  async (count) => {
    const world = await newWorld();
    const mark = await world.record(move(1));
    const [{ recorded_ms }] = await world.database.query(
      'SELECT recorded_ms FROM organisations WHERE org = $1',
      [world.org],
    );
    const lost = await world.record(move(100), move(100));
    expect(await available(world)).toBe(201);
    await world.database.query('DELETE FROM events WHERE org = $1 AND position > 1', [world.org]);
    const restore =
      'UPDATE organisations SET position = 1, recorded_ms = $2, sealed_ms = recorded_ms WHERE org = $1';
    await world.database.query(restore, [world.org, recorded_ms]);
    await world.another().record(Array(count).fill(move(1)));
    expect([await available(world), await available(world, mark)]).toEqual([1 + count, 1]);
    await expect(available(world, lost)).rejects.toThrow(
      count < 2 ? 'is ahead of the log' : 'lost in a restore',
    );
  },
);

test('a server that falls far behind the log starts afresh', async () => {
  const world = await newWorld();
  const { mirror } = await world.ledger.pin();
  expect(await available(world)).toBe(0);
  await world.another().record([move(1), ...Array(50_000).fill(move(1, 'other'))]);
  expect(await available(world)).toBe(1);
  expect((await world.ledger.pin()).mirror).not.toBe(mirror);
});

describe('an instant as a mark', () => {
  const iso = (ms) => new Date(ms).toISOString();

  test('finds the last event recorded by then', async () => {
    const world = await newWorld();
    await world.record(Array(9).fill(move(1)));
    await world.database.query('UPDATE events SET recorded_ms = position / 2 * 1000 WHERE org = $1', [
      world.org,
    ]);
    const answers = await Promise.all(
      [-1, 0, 999, 1000, 3999, 4000].map((ms) => available(world.another(), iso(ms))),
    );
    expect(answers).toEqual([0, 1, 1, 3, 7, 9]);
  });

  test('waits for a writer whose event is recorded earlier but not yet committed', async () => {
    const world = await newWorld();
    let answer;
    await world.database.transaction(async (sql) => {
      const events = [eventFromInput({ id: 'slow', ...move(1) })];
      const { recordedMs } = await appendLocked(sql, world.org, [{ events, domains: [] }], false);
      answer = available(world, iso(recordedMs));
      await lockAwaited(world.database);
    });
    expect(await answer).toBe(1);
  });
});

describe('the cache', () => {
  const skus = Array.from({ length: 200 }, (_, nth) => `sku-${nth}`);

  test('stays within its bytes', async () => {
    const world = await newWorld({ cacheBytes: 20_000 });
    await world.record(skus.map((sku) => move(1, sku)));
    const view = await world.ledger.pin();
    expect(await Promise.all(skus.map((sku) => total(view, sku)))).toEqual(skus.map(() => 1));
    expect(world.cache.bytes).toBeGreaterThan(15_000);
    expect(world.cache.bytes).toBeLessThanOrEqual(20_000);
  });

  test('keeps a hot key through a scan that is larger than it', async () => {
    const world = await newWorld({ cacheBytes: 20_000 });
    await world.record(['a', ...skus].map((sku) => move(1, sku)));
    await available(world);
    await world.ask('{ catalogue(inStock: true, first: 1000) { totalCount } }');
    expect((await world.ledger.pin()).state(STOCK, 'a')).not.toBeInstanceOf(Promise);
  });
});
