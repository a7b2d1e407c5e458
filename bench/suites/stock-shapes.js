// SKUs of unusual shape: a very long history, and many serialised items.
import { Random } from '../../dist/engine/random.js';
import { anyInstant, INVENTORY, STOCK_PEER, stockMove, YEAR } from '../data/stock.js';
import { figure } from '../harness/results.js';
import { median, timed } from '../harness/load.js';

const [ITEM_SKUS, ITEMS] = [1000, 20];

export default async function (bench) {
  const lengths = { long: bench.scaled(1_000_000), short: bench.scaled(10_000) };
  const data = await bench.dataset('stock_shapes', async (empty) => {
    await empty.record(histories(lengths));
    await empty.record(itemMoves());
    await empty.sql(`
      CREATE TABLE item_moves AS
        SELECT key AS sku, body ->> 'item' AS item, at_ms, body ->> 'state' AS state FROM events WHERE kind = 'itemMove';
      CREATE INDEX ON item_moves (sku, item, at_ms) INCLUDE (state)`);
  });

  // With no cache, every read is cold.
  const forgetful = await bench.serve(data, ['--cache-mb', '0']);
  const times = { long: [], short: [] };
  for (let nth = 0, random = new Random(1); nth < 1000; nth++) {
    const sku = nth % 2 ? 'long' : 'short';
    times[sku].push((await timed(() => forgetful.ask(INVENTORY, { sku, at: anyInstant(random) }))).ms);
  }
  const [long, short] = [median(times.long), median(times.short)];
  const work = `Cold read of a SKU with ${figure(lengths.long)} events (${figure(long)} ms) over one with ${figure(lengths.short)}`;
  bench.figure({ work, value: long / short, unit: 'times', atMost: 2 });

  const query =
    'query ($sku: ID!, $item: ID!, $at: Instant) { item(sku: $sku, item: $item, at: $at) { state since } }';
  await bench.throughput({
    work: '`item`',
    ours: await bench.serve(data),
    peer: await bench.peer(data, STOCK_PEER),
    request: (random) => ({
      query,
      variables: {
        sku: `serial-${random.skewed(ITEM_SKUS)}`,
        item: `i${random.integer(1, ITEMS)}`,
        at: anyInstant(random),
      },
    }),
  });
}

const throughYear = (share) => Math.floor(YEAR.start + (YEAR.end - YEAR.start) * share);

function* histories(lengths) {
  const random = new Random(1);
  for (const [sku, length] of Object.entries(lengths)) {
    for (let nth = 0; nth < length; nth++) {
      yield { id: `${sku}-${nth}`, stockMove: stockMove(random, sku, throughYear(nth / length)) };
    }
  }
}

function* itemMoves() {
  const random = new Random(2);
  const states = ['available', 'rented', 'cleaning'];
  for (let turn = 0; turn < 10; turn++) {
    for (let nth = 0; nth < ITEM_SKUS * ITEMS; nth++) {
      const [sku, item] = [`serial-${nth % ITEM_SKUS}`, `i${1 + Math.floor(nth / ITEM_SKUS)}`];
      const at = throughYear((turn + random.next()) / 10);
      yield { id: `item-${turn}-${nth}`, itemMove: { sku, item, at, state: states[turn % 3] } };
    }
  }
}
