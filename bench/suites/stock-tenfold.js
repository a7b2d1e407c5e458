import { Random } from '../../dist/engine/random.js';
import { anyInstant, INVENTORY, skuName, stockData, stockEvents } from '../data/stock.js';
import { load } from '../harness/load.js';
import { coldGrowth, peakMemory } from '../harness/tenfold.js';
import { startUpFigures } from './commands.js';

export const onlyWhenNamed = true;

export default async function (bench) {
  const usual = await stockData(bench);
  const skus = 10 * usual.skus;
  const data = await bench.dataset('stock_tenfold', (empty) =>
    empty.load(stockEvents(bench.scaled(50_000_000), skus)),
  );
  await startUpFigures(bench, data, '50 million events');

  const random = new Random(1);
  await coldGrowth(bench, {
    field: 'inventory',
    sizes: ['5 million', '50 million events'],
    sides: [
      { data: usual.data, keys: usual.skus },
      { data, keys: skus },
    ],
    query: INVENTORY,
    variables: (index) => ({ sku: skuName(index), at: anyInstant(random) }),
  });

  // Reading SKUs evenly, many times the cache's worth, is the worst case for memory.
  const server = await bench.serve(data);
  const query = 'query ($skus: [ID!]!, $at: Instant) { inventories(skus: $skus, at: $at) { available } }';
  const request = () => ({
    query,
    variables: {
      skus: Array.from({ length: 200 }, () => skuName(random.integer(0, skus - 1))),
      at: anyInstant(random),
    },
  });
  await peakMemory(bench, 'Peak memory while reading 500,000 SKUs at random', server, () =>
    load(server, request, { seconds: 20 * bench.options.seconds }),
  );
}
