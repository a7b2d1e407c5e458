import { stockFold } from '../../src/engine/inventory/stock-fold.js';
import { Random } from '../../src/engine/random.js';
import { HOUR_MS, MINUTE_MS } from '../../src/engine/time/instant.js';
import { foldSnapshots } from '../../src/jobs/fold-snapshots.js';
import * as twin from '../engine/inventory/twin.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const SKUS = ['a', 'b'];
const HOURS = 12;
// Tiny windows and steps, so that a short history has many snapshots and the builder is often cut short.
const snapshots = foldSnapshots(stockFold(2), { positions: 15, keys: 1, facts: 7, windows: 2, floor: 1 });

const QUERY = `query ($sku: ID!, $from: Instant!, $to: Instant!, $range: Range!, $location: ID, $knownAt: Mark) {
  inventory(sku: $sku, at: $to, location: $location, knownAt: $knownAt) {
    available states { state quantity } locations { location available states { state quantity } }
  }
  inventoryChange(sku: $sku, from: $from, to: $to, location: $location, knownAt: $knownAt) {
    available flows { from to quantity }
  }
  inventoryHistory(sku: $sku, range: $range, location: $location, knownAt: $knownAt) {
    buckets { open close min max } stockOuts { start end } inStockShare
  }
  item(sku: $sku, item: "i1", at: $to, knownAt: $knownAt) { state location since }
}`;

const iso = (ms) => new Date(ms).toISOString();
/** On a coarse grid round 1970, so that ties and events exactly on the hour are common. */
const instant = (random) =>
  random.integer(-HOURS * 2, HOURS * 2) * 15 * MINUTE_MS + random.pick([0, 0, 1, -1]);

function randomEvent(random, id, count) {
  const where = { sku: random.pick(SKUS), at: instant(random), location: random.pick([undefined, 'x', 'y']) };
  const state = () => random.pick(['available', 'available', 'held']);
  const maybe = (value) => (random.chance(0.5) ? value : undefined);
  const roll = random.next();
  if (roll < 0.12) return { id, void: { event: `e${random.integer(0, count + 8)}` } };
  if (roll < 0.25)
    return { id, stockCount: { ...where, quantity: random.integer(0, 5), state: maybe(state()) } };
  if (roll < 0.45) return { id, itemMove: { ...where, item: random.pick(['i1', 'i2']), state: state() } };
  if (roll < 0.5) return { id, describe: { subject: 'SKU', key: where.sku, attributes: [] } };
  return {
    id,
    stockMove: { ...where, quantity: random.integer(-3, 4), from: maybe(state()), to: maybe(state()) },
  };
}

function expected(log, { sku, from, to, location }, edges) {
  const [before, after] = [from, to].map((at) => twin.inventory(log, sku, at, location));
  const history = twin.history(log, sku, edges, location);
  const item = twin.replay(log, sku, to).items.get('i1');
  return {
    inventory: after,
    inventoryChange: {
      available: after.available - before.available,
      flows: twin.flows(log, sku, from, to, location),
    },
    inventoryHistory: {
      ...history,
      stockOuts: history.stockOuts.map(({ start, end }) => ({ start: iso(start), end: iso(end) })),
    },
    item: item ? { ...item, since: iso(item.since) } : null,
  };
}

describe.each(['never', 'sometimes', 'always'])('when the builder %s runs', (habit) => {
  test.each([1, 2, 3, 4])('every answer at every mark equals a replay (seed %i)', async (seed) => {
    const random = new Random(seed);
    const first = await newWorld();
    const servers = [first, first.another(), first.another({ cacheBytes: 6000 })];
    const log = [];
    const marks = [];
    for (let round = 0; round < 25; round++) {
      const batch = Array.from({ length: random.integer(1, 8) }, (_, nth) =>
        randomEvent(random, `e${log.length + nth}`, log.length),
      );
      log.push(...batch);
      marks.push({ knownAt: await random.pick(servers).record(batch), length: log.length });
      if (habit === 'always' || (habit === 'sometimes' && random.chance(0.3))) {
        await first.build({
          derivations: [snapshots],
          onStep: () => habit === 'always' || random.chance(0.8),
        });
      }

      const asking = [...servers, first.another(), first].map(async (server) => {
        const { knownAt, length } = random.chance(0.4) ? random.pick(marks) : { length: log.length };
        const [from, to] = [instant(random), instant(random)].sort((a, b) => a - b);
        const question = {
          sku: random.pick(SKUS),
          from,
          to,
          location: random.pick([undefined, undefined, 'x']),
        };
        const startHour = random.integer(-HOURS / 2, HOURS / 2);
        const edges = Array.from({ length: random.integer(2, 4) }, (_, hour) => (startHour + hour) * HOUR_MS);
        const range = { from: iso(edges[0]), to: iso(edges.at(-1)) };
        const answer = await server.ask(QUERY, { ...question, from: iso(from), to: iso(to), range, knownAt });
        expect(answer).toEqual(expected(log.slice(0, length), question, edges));
      });
      await Promise.all(asking);
    }

    for await (const difference of snapshots.verify(first.database, first.org)) throw new Error(difference);
    const [{ count }] = await first.database.query('SELECT count(*) FROM snapshots WHERE org = $1', [
      first.org,
    ]);
    expect(count > 4).toBe(habit !== 'never');
  });
});
