import fc from 'fast-check';
import { Random } from '../../../src/engine/random.js';
import { attributeAxis, dimensionAxis, filterOf } from '../../../src/engine/resolution/pivot/axes.js';
import { allCases, inListOrder, listCases } from '../../../src/engine/resolution/pivot/listing.js';
import { pivot } from '../../../src/engine/resolution/pivot/pivot.js';
import { CaseReader } from '../../../src/engine/resolution/pivot/reader.js';
import { checkRules } from '../../../src/engine/resolution/pivot/rules.js';
import { logs, ORIGIN, queries } from './histories.js';
import { MemoryTables } from './memory-tables.js';
import { publicCase, slowCases, slowReport } from './slow-twin.js';

const steps = fc.array(
  fc.record({ length: fc.integer({ min: 1, max: 25 }), store: fc.boolean(), back: fc.nat(30) }),
  {
    minLength: 6,
    maxLength: 6,
  },
);
const clocks = [ORIGIN + 90 * 60_000, ORIGIN + 1e9];

/** Sources at the head and at an earlier mark after each step, and then all of them again, latest first. */
function* sourcesOf(log, plan) {
  const tables = new MemoryTables(log);
  const sources = [];
  for (const { length, store, back } of plan) {
    tables.advance(Math.min(log.length, tables.reach + length), store);
    sources.unshift(tables.at(tables.reach), tables.at(Math.max(0, tables.reach - back)));
    yield* sources.slice(0, 2);
  }
  yield* sources.slice(4);
}

const readerOf = (source, { range, where, timeZone }) =>
  new CaseReader(
    source,
    range,
    where.map((filter) => filterOf(filter, timeZone)),
  );

function report(source, query, clockMs, maxGroups = 1000) {
  const axes = [
    ...query.dim.map((dim) => dimensionAxis(dim, query.timeZone)),
    ...query.byAttribute.map(attributeAxis),
  ];
  return pivot(
    readerOf(source, query),
    { axes, rules: checkRules(query.rules, clockMs), withDurations: true },
    maxGroups,
  );
}

const plainGroup = ({ duration: { meanSeconds, medianSeconds, p90Seconds, histogram }, ...counts }) => ({
  ...counts,
  duration: { meanSeconds, medianSeconds, p90Seconds, histogram },
});

test('a pivot agrees with the slow twin at any mark, wherever steps fall and whatever was remembered', () =>
  fc.assert(
    fc.asyncProperty(logs(60), steps, queries, async (log, plan, query) => {
      for (const source of sourcesOf(log, plan)) {
        const clockMs = clocks[source.position % 2];
        const expected = slowReport(log.slice(0, source.position), query, clockMs);
        // The limit is exactly met, so groups that have been left empty must not count towards it.
        const { total, groups } = await report(source, query, clockMs, expected.groups.length);
        expect(JSON.stringify([total, ...groups].map(plainGroup))).toBe(
          JSON.stringify([expected.total, ...expected.groups]),
        );
      }
    }),
    { seed: 4, numRuns: 80 },
  ));

test('pages and the whole listing hold the cases of the slow twin', () =>
  fc.assert(
    fc.asyncProperty(logs(60), steps, queries, async (log, plan, query) => {
      for (const source of [...sourcesOf(log, plan)].slice(8, 12)) {
        const expected = slowCases(log.slice(0, source.position), query).map(publicCase);
        const paged = [];
        for (let page; page?.length !== 0; paged.push(...page)) {
          page = await listCases(readerOf(source, query), 3, paged.at(-1));
        }
        const listed = [];
        for await (const { ids, at } of allCases(readerOf(source, query)))
          listed.push(...ids.map((id, index) => ({ ...at(index), id })));
        expect(paged).toEqual(expected);
        expect(listed.sort(inListOrder)).toEqual(expected);
      }
    }),
    { seed: 5, numRuns: 60 },
  ));

const ALL_TIME = { range: { start: -1e13, end: 1e14 }, where: [], dim: [], byAttribute: [], timeZone: 'UTC' };

test('a long case that arrives newest first is exact at every mark', async () => {
  const log = Array.from({ length: 3000 }, (_, nth) => ({
    id: `e${nth}`,
    message: { case: 'long', at: ORIGIN - nth * 1e9, handler: nth % 2 ? 'ROBOT' : 'HUMAN' },
  }));
  const tables = new MemoryTables(log);
  tables.advance(log.length, false);
  for (const position of [1, 1234, 3000]) {
    expect(await listCases(readerOf(tables.at(position), ALL_TIME), 5)).toMatchObject([
      { start: ORIGIN - (position - 1) * 1e9, end: ORIGIN, transfers: position - 1 },
    ]);
  }
});

test('two dimensions with hundreds of values each keep every combination apart', async () => {
  const log = Array.from({ length: 600 }, (_, nth) => ({
    id: `e${nth}`,
    message: {
      case: `c${nth}`,
      at: ORIGIN,
      handler: 'HUMAN',
      agent: `a${nth % 300}`,
      seller: `s${nth % 150}`,
    },
  }));
  const tables = new MemoryTables(log);
  tables.advance(log.length, true);
  const { groups } = await report(tables.at(600), { ...ALL_TIME, dim: ['AGENT', 'SELLER'] }, 0);
  expect(groups.map(({ cases }) => cases)).toEqual(Array(300).fill(2));
  expect(groups.at(-1).key).toEqual(['a99', 's99']);
});

test('percentiles stay exact when hundreds of resolved cases are reopened', async () => {
  const random = new Random(1);
  const said = (nth, ms, outcome) => ({
    case: `c${nth}`,
    at: ORIGIN + ms,
    handler: 'ROBOT',
    channel: `${nth % 2}`,
    outcome,
  });
  const each = (count, make) => Array.from({ length: count }, (_, nth) => make(nth));
  const log = [
    ...each(400, (nth) => said(nth, 0)),
    ...each(400, (nth) => said(nth, random.integer(1, 1e6), 'RESOLVED')),
    ...each(200, (nth) => said(nth, 2e6)),
  ].map((message, nth) => ({ id: `e${nth}`, message }));
  const tables = new MemoryTables(log);
  for (const upTo of [780, 800, 1000]) tables.advance(upTo, true);
  const query = { ...ALL_TIME, dim: ['CHANNEL'] };
  for (const position of [1000, 990, 800]) {
    const { total, groups } = await report(tables.at(position), query, 0);
    const plain = { total: plainGroup(total), groups: groups.map(plainGroup) };
    expect(plain).toEqual(slowReport(log.slice(0, position), query, 0));
  }
});
