import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const move = (quantity, fields) => ({ stockMove: { sku: 'a', at: 0, quantity, ...fields } });
const numbered = (from, count) =>
  Array.from({ length: count }, (_, nth) => ({ id: String(from + nth), ...move(1) }));

async function take(subscription, count) {
  const values = [];
  while (values.length < count) values.push(await subscription.next());
  return values;
}

describe('inventoryChanged', () => {
  const watch = (world, more = '') =>
    world.subscribe(`subscription { inventoryChanged(skus: ["a", "b"] ${more}) { sku available } }`);

  test("gives each SKU's present value, then the value after each commit through any server", async () => {
    const world = await newWorld();
    await world.record(move(5));
    const changes = await watch(world);
    expect(await take(changes, 2)).toEqual([
      { sku: 'a', available: 5 },
      { sku: 'b', available: 0 },
    ]);
    const other = world.another();
    for (const batch of [
      [move(100), move(-99)],
      [move(1, { sku: 'c' })],
      [move(0)],
      [move(-6)],
      [move(2, { sku: 'b' })],
    ]) {
      await other.record(batch);
      await new Promise((done) => setTimeout(done, 2));
    }
    expect(await take(changes, 3)).toEqual([
      { sku: 'a', available: 6 },
      { sku: 'a', available: 0 },
      { sku: 'b', available: 2 },
    ]);
    await changes.close();
  });

  test('is silent about other locations, and speaks when an event dated ahead comes due', async () => {
    const world = await newWorld();
    const changes = await watch(world, 'location: "x"');
    await take(changes, 2);
    await world.record(move(1, { location: 'y' }), move(7, { location: 'x', at: Date.now() + 400 }));
    expect(await changes.next()).toEqual({ sku: 'a', available: 7 });
    await changes.close();
  });

  test('ends while it is waiting, when the subscriber goes', async () => {
    const changes = await watch(await newWorld());
    await take(changes, 2);
    const waiting = changes.next().catch(() => 'no value');
    expect(await changes.close()).toMatchObject({ done: true });
    expect(await waiting).toBe('no value');
  });
});

describe('eventRecorded', () => {
  const follow = (world, variables) =>
    world.subscribe(
      'subscription ($after: Mark, $subject: Subject) { eventRecorded(after: $after, subject: $subject) { id mark } }',
      variables,
    );

  test('starts from now, and can keep to one subject', async () => {
    const world = await newWorld();
    await world.record(numbered(0, 2));
    const events = await follow(world, { subject: 'SKU' });
    await world.another().record({ shift: { shopper: 's', start: 0, end: 1 } }, numbered(2, 1));
    expect((await events.next()).id).toBe('2');
    await events.close();
  });

  test('resumes from a mark with no gap or repeat, from the database into live writes', async () => {
    const world = await newWorld();
    const start = await world.record(numbered(0, 1));
    await world.record(numbered(1, 1200));
    const first = await follow(world, { after: start });
    const seen = await take(first, 7);
    await first.close();

    const second = await follow(world.another(), { after: seen.at(-1).mark });
    const writing = (async () => {
      for (let from = 1201; from <= 1300; from += 10) await world.record(numbered(from, 10));
    })();
    seen.push(...(await take(second, 1293)));
    await Promise.all([writing, second.close()]);
    expect(seen.map(({ id }) => id)).toEqual(numbered(1, 1300).map(({ id }) => id));
  });

  test('fails when the log that it was following is lost', async () => {
    const world = await newWorld();
    await world.record(numbered(0, 2));
    const events = await follow(world);
    await world.database.query('DELETE FROM events WHERE org = $1', [world.org]);
    await world.database.query('UPDATE organisations SET position = 0 WHERE org = $1', [world.org]);
    await expect(events.next()).rejects.toThrow('The database went back to an earlier point');
  });
});
