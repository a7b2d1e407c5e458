import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { questionOf } from '../../../src/engine/exports/question.js';
import { ReportFile } from '../../../src/jobs/exports/file.js';
import { isUnchanged } from '../../../src/jobs/exports/unchanged.js';
import { View } from '../../../src/loaders/view.js';
import { claimRun, failRun } from '../../../src/store/exports/runs.js';
import { changeOrganisation } from '../../../src/store/organisations.js';
import { cancelExport, readExport, REQUEST_EXPORT, requestExport, stockMove } from '../../support/exports.js';
import { useWorlds } from '../../support/world.js';

const newWorld = useWorlds();
const HOUR_MS = 3_600_000;
const range = { from: '2026-03-01', to: '2026-04-01' };
const [BEFORE, WITHIN, AFTER] = ['02-20', '03-10', '04-10'].map((day) => `2026-${day}T10:00:00Z`);
const STOCK = { report: 'INVENTORY' };
const WORK = { report: 'SATURATION_BY_SHOPPER', range };
const CASES = { report: 'CASES', range };

const order = (id, start, hours = 1, shopper = 'ada') => ({
  order: { shopper, order: id, start, end: new Date(Date.parse(start) + hours * HOUR_MS).toISOString() },
});
const message = (id, at) => ({ message: { case: id, at, handler: 'ROBOT' } });
const described = (subject) => ({
  describe: { subject, key: 'x', attributes: [{ name: 'region', value: 'y' }] },
});
const ping = (at) => ({ ping: { shipment: 't', at, latitude: 1, longitude: 1 } });
const fromNow = (ms) => new Date(Date.now() + ms).toISOString();
const isShared = async (world, input) => (await requestExport(world, input)).shared;

test('requests that race through several servers get their own ids and one run', async () => {
  const world = await newWorld();
  const all = await Promise.all(Array.from({ length: 12 }, () => requestExport(world.another(), STOCK)));
  expect(new Set(all.map(({ id }) => id)).size).toBe(12);
  expect(new Set(all.map(({ mark }) => mark)).size).toBe(1);
  expect(all.filter(({ shared }) => !shared)).toMatchObject([{ status: 'QUEUED', url: null, rows: 0 }]);
  expect(await isShared(await newWorld(), STOCK)).toBe(false);
});

test('the order of keys and a default spelt out make no difference, and everything else does', async () => {
  const world = await newWorld();
  const knownAt = await world.record(stockMove('a', 1));
  const input = { ...WORK, keys: ['a', 'b'] };
  await requestExport(world, input);
  expect(await isShared(world, { ...input, keys: ['b', 'a'], timeZone: 'UTC', format: null, at: null })).toBe(
    true,
  );
  for (const difference of [
    { report: 'SATURATION_BY_DAY' },
    { format: 'JSONL' },
    { range: { ...range, to: '2026-04-02' } },
    { timeZone: 'Europe/London' },
    { keys: ['a'] },
    { keys: ['a,b'] },
    { keys: [] },
    { keys: null },
    { knownAt },
  ]) {
    expect([difference, await isShared(world, { ...input, ...difference })]).toEqual([difference, false]);
  }
});

test("a change to the organisation's zone or geofence settings is a difference", async () => {
  const world = await newWorld();
  const sharedOf = async () => [await isShared(world, WORK), await isShared(world, { report: 'GEOFENCES' })];
  await sharedOf();
  await changeOrganisation(world.database, world.org, { geofence: { epsMeters: 10 } });
  expect(await sharedOf()).toEqual([true, false]);
  await changeOrganisation(world.database, world.org, { timeZone: 'Asia/Tokyo' });
  expect(await isShared(world, WORK)).toBe(false);
});

test.each([
  ['another domain', STOCK, order('new', WITHIN), true],
  ['a description of a SKU', STOCK, described('SKU'), true],
  ['stock', STOCK, stockMove('new', 1), false],
  ['stock of another SKU', { ...STOCK, keys: ['tee'] }, stockMove('cap', 1), true],
  ['stock after the instant', { ...STOCK, at: WITHIN }, stockMove('tee', 1, AFTER), true],
  ['stock at the instant', { ...STOCK, at: WITHIN }, stockMove('tee', 1, WITHIN), false],
  ['a void of stock', { ...STOCK, keys: ['tee'] }, { void: { event: 'stock' } }, false],
  ['an order in the range', WORK, order('new', WITHIN), false],
  ["another shopper's order", { ...WORK, keys: ['ada'] }, order('new', WITHIN, 1, 'bob'), true],
  ['a new order after the range', WORK, order('new', AFTER), true],
  ['an earlier order that runs into the range', WORK, order('new', BEFORE, 500), false],
  ['a correction that moves an order out of the range', WORK, order('old', AFTER), false],
  ['a new case after the range', CASES, message('new', AFTER), true],
  ['a later message of a case in the range', CASES, message('old', AFTER), false],
  ['a late message that moves a case out of the range', CASES, message('old', BEFORE), false],
  ['a description of a customer', { ...CASES, keys: ['old'] }, described('CUSTOMER'), false],
  ['a ping', { report: 'GEOFENCES', keys: ['yard'] }, ping(WITHIN), false],
  ['a ping after the range, which can move a fence', { report: 'VISITS', range }, ping(AFTER), false],
  ['a void that has no target', { report: 'EVENTS' }, { void: { event: 'none' } }, false],
  ['an event outside the range', { report: 'EVENTS', range }, ping(AFTER), true],
])('whether a run is still shared after %s', async (_, input, event, expected) => {
  const world = await newWorld();
  await world.record({ id: 'stock', ...stockMove('tee', 1) }, order('old', WITHIN), message('old', WITHIN));
  await requestExport(world, input);
  await world.record(event);
  expect(await isShared(world.another(), input)).toBe(expected);
  expect(await isShared(world, input)).toBe(true);
});

test('a request sees what the same mutation has just recorded', async () => {
  const world = await newWorld();
  await requestExport(world, STOCK);
  const { requestExport: second } = await world.ask(
    `mutation ($events: [EventInput!]!) { record(events: $events) { recorded }
       requestExport(input: { report: INVENTORY }) { shared } }`,
    { events: [{ id: '1', ...stockMove('tee', 1) }] },
  );
  expect(second.shared).toBe(false);
});

test('an order with no end ends the sharing as the clock moves, until it is ended', async () => {
  const world = await newWorld();
  const start = fromNow(-HOUR_MS);
  const today = { ...WORK, range: { from: fromNow(-5 * HOUR_MS), to: fromNow(5 * HOUR_MS) } };
  const sharedTwice = async (input) => {
    await requestExport(world, input);
    await sleep(5);
    return isShared(world, input);
  };
  await world.record({ order: { shopper: 'ada', order: '1', start } });
  expect([await sharedTwice(today), await sharedTwice(WORK)]).toEqual([false, true]);
  await world.record(order('1', start, 0.5));
  expect(await sharedTwice(today)).toBe(true);
});

test('maxAgeSeconds accepts a run that is out of date, and defaults to the setting', async () => {
  const world = await newWorld();
  const first = await requestExport(world, STOCK);
  await world.record(stockMove('tee', 1));
  expect(await requestExport(world, { ...STOCK, maxAgeSeconds: 600 })).toMatchObject({ mark: first.mark });
  await changeOrganisation(world.database, world.org, { exportMaxAgeSeconds: 600 });
  expect(await isShared(world, STOCK)).toBe(true);
  expect(await isShared(world, { ...STOCK, maxAgeSeconds: 0 })).toBe(false);

  await world.record(stockMove('tee', 1));
  await world.database.query('UPDATE export_runs SET clock_ms = clock_ms - 601000 WHERE org = $1', [
    world.org,
  ]);
  expect(await isShared(world, STOCK)).toBe(false);
});

test('a report as known at a mark is read at that mark, and shared whatever comes later', async () => {
  const world = await newWorld();
  const knownAt = await world.record(stockMove('tee', 1));
  await requestExport(world, { ...STOCK, knownAt });
  await world.record(stockMove('tee', 1));
  expect(await requestExport(world, { ...STOCK, knownAt })).toMatchObject({ shared: true, mark: knownAt });
  expect(await (await newWorld()).refusal(REQUEST_EXPORT, { input: { ...STOCK, knownAt } })).toBe(
    `BAD_USER_INPUT: knownAt: ${knownAt} is not a mark of this organisation.`,
  );
});

test('cancelling one request leaves the others, and the last takes the run with it', async () => {
  const world = await newWorld();
  const [first, second] = [await requestExport(world, STOCK), await requestExport(world, STOCK)];
  await cancelExport(world, first);
  expect(await cancelExport(world, first)).toMatchObject({ status: 'CANCELLED', url: null });
  expect((await readExport(world, second)).status).toBe('QUEUED');
  await cancelExport(world, second);
  expect(await claimRun(world.database, world.org, 1000)).toBeUndefined();
  expect(await isShared(world, STOCK)).toBe(false);
});

test('a failed run is never reused', async () => {
  const world = await newWorld();
  const first = await requestExport(world, STOCK);
  await failRun(world.database, await claimRun(world.database, world.org, 1000), 'No luck.');
  expect(await cancelExport(world, first)).toMatchObject({ status: 'FAILED', error: 'No luck.' });
  expect(await isShared(world, { ...STOCK, maxAgeSeconds: 600 })).toBe(false);
});

test('a full queue refuses a new run, but not a request that shares one', async () => {
  const world = await newWorld({ limits: { queuedExports: 1 } });
  await requestExport(world, STOCK);
  expect(await world.refusal(REQUEST_EXPORT, { input: WORK })).toBe(
    "LIMIT_EXCEEDED: The organisation's queue of exports is full; the limit is 1.",
  );
  expect(await isShared(world, STOCK)).toBe(true);
});

test('whatever is recorded and however the clock moves, a report called unchanged has the same bytes', async () => {
  const baseMs = Date.now() + 24 * HOUR_MS;
  const instant = (hour) => new Date(baseMs + hour * HOUR_MS).toISOString();
  const hour = fc.integer({ min: 0, max: 72 });
  const key = fc.constantFrom('a', 'b');
  const event = fc.oneof(
    fc.tuple(key, hour).map(([sku, at]) => stockMove(sku, 1, instant(at))),
    fc.tuple(key, hour).map(([id, at]) => message(id, instant(at))),
    fc.tuple(key, key, hour, fc.nat(30)).map(([who, id, at, hours]) => order(id, instant(at), hours, who)),
    fc
      .tuple(key, key, hour)
      .map(([shopper, id, at]) => ({ order: { shopper, order: id, start: instant(at) } })),
    fc
      .tuple(key, hour)
      .map(([shopper, at]) => ({ shift: { shopper, start: instant(at), end: instant(at + 3) } })),
    fc.nat(7).map((nth) => ({ void: { event: `e${nth}` } })),
  );
  const within = { from: baseMs + 30 * HOUR_MS, to: baseMs + 45 * HOUR_MS };
  const reports = ['SATURATION_BY_DAY', 'CASES', 'EVENTS'].map((report) => ({ report, range: within }));
  const seen = new Set();

  const property = async (early, late, earlierHour, elapsedHours, keys) => {
    const world = await newWorld();
    await world.record([...early, ...late].map((input, nth) => ({ id: `e${nth}`, ...input })));
    const { mirror, profile, position } = await world.ledger.pin();
    const earlier = new View(mirror, profile, early.length, baseMs + earlierHour * HOUR_MS);
    const present = new View(mirror, profile, position, earlier.clockMs + elapsedHours * HOUR_MS);
    for (const wanted of [STOCK, ...reports]) {
      const question = questionOf({ ...wanted, keys, format: 'CSV' }, profile.settings);
      const unchanged = await isUnchanged(question, earlier, present);
      seen.add(`${wanted.report} ${unchanged}`);
      if (unchanged) expect(await textAt(present, question)).toBe(await textAt(earlier, question));
    }
  };
  const some = (minLength, maxLength) => fc.array(event, { minLength, maxLength });
  const keys = fc.constantFrom(undefined, ['a']);
  await fc.assert(fc.asyncProperty(some(3, 7), some(0, 2), hour, fc.nat(20), keys, property), {
    seed: 7,
    numRuns: 80,
  });
  expect(seen.size).toBe(8);
});

async function textAt(view, question) {
  let text = '';
  for await (const chunk of new ReportFile(view, question).chunks(() => {})) text += chunk;
  return text;
}
