import { Random } from '../../dist/engine/random.js';
import { CASE, caseData, caseName, pivotQuery, recordCases, unseenRange } from '../data/cases.js';
import { load, median, timed } from '../harness/load.js';
import { coldGrowth, peakMemory } from '../harness/tenfold.js';
import { startUpFigures } from './commands.js';

export const onlyWhenNamed = true;

const PIVOTS = {
  'by region': pivotQuery('REGION'),
  'with median and p90': pivotQuery('REGION', 'duration { medianSeconds p90Seconds }'),
  'by day, region and category': pivotQuery('DAY, REGION, PRODUCT_CATEGORY'),
  'by 2,000 sellers': pivotQuery('SELLER'),
  "with each seller's median": pivotQuery('SELLER', 'duration { medianSeconds }'),
};

export default async function (bench) {
  const usual = await caseData(bench);
  const cases = 10 * usual.cases;
  const data = await bench.dataset('cases_tenfold', (empty) =>
    recordCases(empty, cases, 10 * usual.customers),
  );
  await startUpFigures(bench, data, '10 million cases');
  await coldGrowth(bench, {
    field: 'case',
    sizes: ['1 million', '10 million cases'],
    sides: [
      { data: usual.data, keys: usual.cases },
      { data, keys: cases },
    ],
    query: CASE,
    variables: (index) => ({ id: caseName(index) }),
  });

  const server = await bench.serve(data);
  await peakMemory(bench, 'Peak memory while pivoting 10 million cases', server, async () => {
    for (const [name, query] of Object.entries(PIVOTS)) {
      const times = [];
      for (let nth = 0; nth < 10; nth++)
        times.push((await timed(() => server.ask(query, { range: unseenRange(nth) }))).ms);
      bench.figure({ work: `10 million cases ${name}, first time`, value: times[0], unit: 'ms' });
      bench.figure({ work: `10 million cases ${name}`, value: median(times), unit: 'ms' });
    }
  });

  // Small objects in place of the pivots' columns are the worst case for the heap.
  const random = new Random(1);
  const fields = Array.from({ length: 20 }, (_, nth) => `c${nth}: case(id: $id${nth}) { start region }`);
  const query = `query (${fields.map((_, nth) => `$id${nth}: ID!`)}) { ${fields.join(' ')} }`;
  const anyIds = () => fields.map((_, nth) => [`id${nth}`, caseName(random.integer(0, cases - 1))]);
  await peakMemory(bench, 'Peak memory while then reading cases at random', server, () =>
    load(server, () => ({ query, variables: Object.fromEntries(anyIds()) }), {
      seconds: 20 * bench.options.seconds,
    }),
  );
}
