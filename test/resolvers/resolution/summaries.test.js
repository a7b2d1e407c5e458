import fc from 'fast-check';
import { parseKnownAt } from '../../../src/engine/log/mark.js';
import { rebuild } from '../../../src/jobs/builder.js';
import { caseSummaries } from '../../../src/jobs/case-summaries.js';
import { caseRows } from '../../../src/loaders/resolution/case-rows.js';
import { CaseSorter } from '../../../src/loaders/resolution/case-sorter.js';
import { firstStep, STEP_POSITIONS } from '../../../src/loaders/resolution/summarise.js';
import { connect } from '../../../src/store/database.js';
import { readBlocks } from '../../../src/store/resolution/blocks.js';
import { logs, queries } from '../../engine/resolution/histories.js';
import { publicCase, slowCases, slowReport } from '../../engine/resolution/slow-twin.js';
import { closingAfterEach } from '../../support/closing.js';
import { useWorlds, World } from '../../support/world.js';
import { counts, described, report, RESOLVED, said } from './questions.js';

const newWorld = useWorlds();
const closing = closingAfterEach();
const inSteps = (positions) => ({ derivations: [caseSummaries(positions)] });
const iso = (ms) => new Date(ms).toISOString();

async function collect(batches) {
  const rows = [];
  for await (const batch of batches) rows.push(batch);
  return rows.flat();
}
const differences = ({ database, org }) => collect(caseSummaries().verify(database, org));

test('answers equal a replay, whether the builder is ahead of the mark, behind it or has never run', () =>
  fc.assert(
    fc.asyncProperty(
      logs(48),
      queries,
      fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }),
      async (log, query, builds) => {
        const world = await newWorld();
        const variables = { ...query, range: { from: iso(query.range.start), to: iso(query.range.end) } };
        const marks = [];
        for (let from = 0; from < log.length; from += 12) {
          marks.push(await world.record(log.slice(from, from + 12)));
          if (builds[from / 12]) await world.build(inSteps(7));
          for (const [server, knownAt] of [
            [world, marks.at(-1)],
            [world, marks[0]],
            [world.another({ cacheBytes: 0 }), marks.at(-2) ?? marks[0]],
          ]) {
            const { position, clockMs } = parseKnownAt(knownAt);
            expect(await report(server, { ...variables, knownAt })).toEqual(
              slowReport(log.slice(0, position), query, clockMs),
            );
          }
        }
        const view = await world.another().ledger.pin();
        const cases = slowCases(log, { range: query.range })
          .map(publicCase)
          .sort((a, b) => (a.id < b.id ? -1 : 1));
        expect(await collect(caseRows(view, query.range))).toEqual(cases);
        const keys = ['c3', 'c1', 'c2', 'c1', 'unknown'];
        expect(await collect(caseRows(view, query.range, keys))).toEqual(
          cases.filter(({ id }) => keys.includes(id)),
        );
        expect(await differences(world)).toEqual([]);
      },
    ),
    { seed: 6, numRuns: 15 },
  ));

test('straight after a large import, requests summarise it once, beside the builder and each other', async () => {
  const world = await newWorld();
  const cases = STEP_POSITIONS / 2 + 100;
  await world.record(
    Array.from({ length: 2 * cases }, (_, nth) =>
      said(`c${nth % cases}`, '09:00', 'ROBOT', nth < cases ? {} : RESOLVED),
    ),
  );
  const [one, other] = await Promise.all([report(world), report(world.another()), world.build(inSteps())]);
  expect([one.total, other.total]).toMatchObject(Array(2).fill({ cases, resolved: cases }));

  await world.database.query('DELETE FROM case_blocks WHERE org = $1', [world.org]);
  expect((await report(world.another())).total).toMatchObject({ cases, resolved: cases });
  expect((await readBlocks(world.database, world.org)).reach).toBe(2 * cases);
});

test('large descriptions, and voids of them, are summarised in more and shorter steps', async () => {
  const world = await newWorld();
  const ids = Array.from({ length: 300 }, (_, nth) => `d${nth}`);
  await world.record(ids.map((id) => ({ id, ...described('CUSTOMER', id, 'note', 'x'.repeat(10_000)) })));
  await world.record(
    ids.map((event) => ({ void: { event } })),
    said('c', '09:00', 'ROBOT', { customer: 'd0' }),
  );
  const stepEnd = async (after) => (await firstStep(world.database, world.org, { after, upTo: 601 })).upTo;
  expect([await stepEnd(0), await stepEnd(300), await stepEnd(549)]).toEqual([249, 549, 601]);
  expect(await counts(world, { byAttribute: { subject: 'CUSTOMER', name: 'note' } })).toEqual([[null, 1]]);
  expect((await readBlocks(world.database, world.org)).reach).toBe(601);
});

test('where the database is read-only and has no summaries, a report replays the cases', async () => {
  const world = await newWorld();
  const stock = { stockMove: { sku: 'A', at: 0, quantity: 1 } };
  await world.record(
    said('b', '09:00', 'ROBOT'),
    said('a', '10:00', 'HUMAN'),
    Array(STEP_POSITIONS).fill(stock),
  );
  const url = new URL(world.database.url);
  url.searchParams.set(
    'options',
    `${url.searchParams.get('options') ?? ''} -c default_transaction_read_only=on`,
  );
  const replica = await closing(connect(url.href));
  const rows = await collect(
    caseRows(await new World(replica, world.org).ledger.pin(), { start: 0, end: 2e12 }),
  );
  expect(rows.map(({ id, route }) => `${id} ${route}`)).toEqual(['a HUMAN_ONLY', 'b ROBOT_ONLY']);
  expect((await readBlocks(world.database, world.org)).reach).toBe(0);
});

test('a server that has listed the blocks keeps answering after a merge, and after a rebuild', async () => {
  const world = await newWorld();
  await world.record(said('a', '09:00', 'ROBOT', { channel: 'chat', agent: 'ann' }));
  await world.build();
  expect(await counts(world)).toEqual([[1]]);
  await world.record(said('b', '09:00', 'ROBOT'));
  await world.build();
  expect(await counts(world, { dim: 'CHANNEL' })).toEqual([
    ['chat', 1],
    [null, 1],
  ]);
  await rebuild(world.database, world.org);
  expect(await counts(world, { dim: 'AGENT' })).toEqual([
    ['ann', 1],
    [null, 1],
  ]);
});

test('a trickle of writes leaves few blocks', async () => {
  const world = await newWorld();
  await world.record(Array.from({ length: 600 }, (_, nth) => said(`c${nth >> 1}`, '09:00', 'ROBOT')));
  await world.build(inSteps(7));
  expect((await readBlocks(world.database, world.org)).blocks.length).toBeLessThan(12);
  expect(await counts(world)).toEqual([[300]]);
});

test.each([
  [
    'a lost block',
    `DELETE FROM case_blocks WHERE org = $1 AND name = 'cases'`,
    /^the cases of 2024-05-06 differ/,
  ],
  [
    'a wrong range',
    `UPDATE case_blocks SET last = 0 WHERE org = $1 AND name = 'cases'`,
    /2024-05-06 is damaged$/,
  ],
  [
    'cut bytes',
    `UPDATE case_blocks SET data = 'x' WHERE org = $1 AND name = 'cases'`,
    /2024-05-06 is damaged$/,
  ],
  [
    'a changed value',
    `UPDATE case_blocks SET data = overlay(data PLACING 'sou' FROM position('north' IN data))
     WHERE org = $1 AND name = 'CUSTOMER.region'`,
    /^the values of CUSTOMER.region in part 0 differ/,
  ],
])('verify finds %s, and rebuild mends it', async (_, damage, message) => {
  const world = await newWorld();
  await world.record(
    described('CUSTOMER', 'ann', 'region', 'north'),
    said('c', '09:00', 'ROBOT', { customer: 'ann' }),
  );
  await world.build();
  await world.database.query(damage, [world.org]);
  expect((await differences(world))[0]).toMatch(message);
  await rebuild(world.database, world.org);
  expect(await differences(world)).toEqual([]);
  expect(await counts(world, { dim: 'REGION' })).toEqual([['north', 1]]);
});

test('a report too large for memory comes out in order of id', async () => {
  const ids = Array.from({ length: 10_000 }, (_, nth) => `é${(nth * 7919) % 10_000}`);
  const sorter = new CaseSorter(3000);
  for (let from = 0; from < ids.length; from += 1000) {
    await sorter.add({ ids: ids.slice(from, from + 1000), at: (index) => ({ id: ids[from + index] }) });
  }
  const cases = await collect(sorter.sorted());
  await sorter.clear();
  expect(cases.map(({ id }) => id)).toEqual(ids.toSorted());
});
