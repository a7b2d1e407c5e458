import { pivotQuery, recordCases, unseenRange } from '../data/cases.js';
import { median, timed } from '../harness/load.js';

export const onlyWhenNamed = true;

const PIVOTS = {
  'by region': pivotQuery('REGION'),
  'with median and p90': pivotQuery('REGION', 'duration { medianSeconds p90Seconds }'),
  'by day, region and category': pivotQuery('DAY, REGION, PRODUCT_CATEGORY'),
  'by 2,000 sellers': pivotQuery('SELLER'),
  "with each seller's median": pivotQuery('SELLER', 'duration { medianSeconds }'),
};

export default async function (bench) {
  const data = await bench.dataset('cases_tenfold', (empty) =>
    recordCases(empty, bench.scaled(10_000_000), bench.scaled(3_000_000)),
  );
  const server = await bench.serve(data);
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, server.residentMegabytes())), 200);
  bench.atEnd(() => clearInterval(watch));
  for (const [name, query] of Object.entries(PIVOTS)) {
    const times = [];
    for (let nth = 0; nth < 10; nth++)
      times.push((await timed(() => server.ask(query, { range: unseenRange(nth) }))).ms);
    bench.figure({ work: `10 million cases ${name}, first time`, value: times[0], unit: 'ms' });
    bench.figure({ work: `10 million cases ${name}`, value: median(times), unit: 'ms' });
  }
  bench.figure({
    work: 'Peak memory while pivoting 10 million cases',
    value: peak,
    unit: 'MB',
    atMost: 1000,
  });
}
