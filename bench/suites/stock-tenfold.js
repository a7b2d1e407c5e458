import { Random } from '../../dist/engine/random.js';
import { anyInstant, INVENTORY, skuName, stockData, stockEvents } from '../data/stock.js';
import { load, median, timed } from '../harness/load.js';
import { figure } from '../harness/results.js';
import { startUpFigures } from './commands.js';

export const onlyWhenNamed = true;

export default async function (bench) {
  const usual = await stockData(bench);
  const skus = 10 * usual.skus;
  const data = await bench.dataset('stock_tenfold', (empty) =>
    empty.load(stockEvents(bench.scaled(50_000_000), skus)),
  );
  await startUpFigures(bench, data, '50 million events');

  const sides = [
    { server: await bench.serve(usual.data), skus: usual.skus, times: [] },
    { server: await bench.serve(data), skus, times: [] },
  ];
  const random = new Random(1);
  for (let nth = 0; nth < 1000; nth++) {
    for (const side of sides) {
      const variables = { sku: skuName(Math.floor((side.skus * nth) / 1000)), at: anyInstant(random) };
      side.times.push((await timed(() => side.server.ask(INVENTORY, variables))).ms);
    }
  }
  const [small, large] = sides.map(({ times }) => median(times));
  const work = `Cold \`inventory\` at 50 million events (${figure(large)} ms) over 5 million`;
  bench.figure({ work, value: large / small, unit: 'times', atMost: 2 });

  // Reading SKUs evenly, many times the cache's worth, is the worst case for memory.
  const { server } = sides[1];
  const query = 'query ($skus: [ID!]!, $at: Instant) { inventories(skus: $skus, at: $at) { available } }';
  const request = () => ({
    query,
    variables: {
      skus: Array.from({ length: 200 }, () => skuName(random.integer(0, skus - 1))),
      at: anyInstant(random),
    },
  });
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, server.residentMegabytes())), 500);
  await load(server, request, { seconds: 10 * bench.options.seconds }).finally(() => clearInterval(watch));
  bench.figure({ work: 'Peak memory while reading all 500,000 SKUs', value: peak, unit: 'MB', atMost: 1000 });
}
