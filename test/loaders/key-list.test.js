import { Random } from '../../src/engine/random.js';
import { View } from '../../src/loaders/view.js';
import { countKeys, readKeys } from '../../src/store/keys.js';
import { eventually } from '../support/eventually.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const stop = (location) => ({ stop: { shipment: 'trip', location, sequence: 1 } });
const numbered = (count) => Array.from({ length: count }, (_, index) => stop(`L${index}`));
const listed = async (world, page) => (await world.ledger.pin()).keys('LOCATION', { limit: 20_000, ...page });

/** Lists twice, which starts the load, and waits until the list is in the cache. */
async function load(world) {
  await listed(world);
  await listed(world);
  await eventually(() => world.cache.bytes > 0);
}

test('a list in memory answers as the database does, at every mark, while keys arrive', async () => {
  const [world, random] = [await newWorld(), new Random(1)];
  const text = (length) => Array.from({ length }, () => random.pick(['a', 'b', '\uFF5E', '🛒'])).join('');
  await world.record(stop('a'), stop('b🛒'));
  await load(world);
  for (let round = 0; round < 40; round++) {
    const id = `stop-${round}`;
    const early = random.chance(0.2) ? [{ void: { event: id } }] : [];
    await world.record(early, { id, ...stop(text(random.integer(1, 3))) }, stop(text(2)));
    const { mirror, profile, position: head } = await world.ledger.pin();
    const position = random.pick([head, random.integer(0, head)]);
    const view = new View(mirror, profile, position, 0);
    const page = {
      after: text(random.integer(0, 2)),
      startsWith: text(random.integer(0, 1)),
      limit: random.integer(1, 9),
    };
    const hits = world.cache.hits;
    expect([await view.keys('LOCATION', page), await view.countKeys('LOCATION')]).toEqual([
      await readKeys(world.database, world.org, { subject: 'LOCATION', position, ...page }),
      await countKeys(world.database, world.org, 'LOCATION', position),
    ]);
    expect(world.cache.hits).toBe(hits + 2);
  }
});

test('a load that takes several statements is topped up with the keys that overtook it', async () => {
  const world = await newWorld();
  await world.record(numbered(10_001));
  const reader = world.another();
  const { mirror } = await reader.ledger.pin();
  let overtake = () => reader.record(stop('A')).then(() => reader.ledger.pin());
  mirror.database = {
    async arrays(text, values) {
      if (text.includes('json_build_array')) overtake = void (await overtake?.());
      return world.database.arrays(text, values);
    },
  };
  await load(reader);
  const keys = await listed(reader);
  expect([keys.length, keys[0], keys.at(-1)]).toEqual([10_002, 'A', 'L9999']);
});

test('a list that only grows is dropped, and no key is missed', async () => {
  const world = await newWorld();
  await world.record(stop('a'));
  await load(world);
  await world.record(numbered(300));
  await world.ledger.pin();
  expect(world.cache.bytes).toBe(0);
  expect(await listed(world)).toHaveLength(301);
});
