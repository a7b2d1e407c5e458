import { ExportRunner } from '../../../src/jobs/exports/runner.js';
import { writeChunk } from '../../../src/store/exports/chunks.js';
import { claimRun, failRun, finishRun, readQueues, renewLease } from '../../../src/store/exports/runs.js';
import { sweepExports } from '../../../src/store/exports/sweep.js';
import { DEFAULT_ORGANISATION, findOrganisation } from '../../../src/store/organisations.js';
import { spawnServer } from '../../support/cli.js';
import { closingAfterEach } from '../../support/closing.js';
import { createTestDatabase } from '../../support/database.js';
import { eventually } from '../../support/eventually.js';
import {
  cancelExport,
  download,
  holdFiles,
  reaching,
  readExport,
  requestExport,
  stockMove,
} from '../../support/exports.js';
import { startTestServer } from '../../support/server.js';

const closing = closingAfterEach();
const STOCK = { report: 'INVENTORY' };
const FILE = 'sku,location,state,quantity\ntee,,available,5\n';
const DAY_MS = 86_400_000;

/** A server that only takes requests, so that each test decides who runs them, and when. */
let database, front, org;
beforeEach(async () => {
  database = await closing(createTestDatabase({ local: true }));
  front = await closing(startTestServer({ database, exports: { runs: 0 } }));
  org = await findOrganisation(database, DEFAULT_ORGANISATION);
  await front.record(stockMove('tee', 5));
});

async function startRunner(options) {
  const logged = [];
  const log = { warn: (message) => logged.push(message), error: (error) => logged.push(error) };
  const runner = new ExportRunner(database, options, log);
  return closing({ logged, close: () => runner.stop() });
}
const distinct = (client, name) => requestExport(client, { ...STOCK, keys: [name] });
const countChunks = async () => (await database.query('SELECT FROM export_chunks')).length;
const endLeases = () => database.query('UPDATE export_runs SET lease_ms = 0');
const passTime = (ms) =>
  database.query(`UPDATE exports SET requested_ms = requested_ms - ${ms};
    UPDATE export_runs SET requested_ms = requested_ms - ${ms}, finished_ms = finished_ms - ${ms}`);

test('a file is read at its mark, and is shared while it runs and once it is done', async () => {
  const first = await requestExport(front, STOCK);
  await front.record(stockMove('tee', 100));
  const hold = await closing(holdFiles(database));
  await startRunner({});
  expect(await reaching('RUNNING', front, first)).toMatchObject({ url: null, bytes: null, expiresAt: null });
  const second = await requestExport(front, { ...STOCK, maxAgeSeconds: 600 });
  await cancelExport(front, first);
  await hold.close();

  expect(String(await download(front, second))).toBe(FILE);
  const third = await requestExport(front, { ...STOCK, maxAgeSeconds: 600 });
  expect(third).toMatchObject({ status: 'DONE', shared: true, progress: 1, rows: 1, bytes: FILE.length });
  expect([second.shared, third.mark, await countChunks()]).toEqual([true, first.mark, 1]);
  expect(await readExport(front, first)).toMatchObject({ status: 'CANCELLED', url: null });
});

test('several runs go at once, up to the limit, and a cancelled one gives up its place', async () => {
  await closing(holdFiles(database));
  await startRunner({ runs: 2, leaseMs: 5000 });
  const [a, b] = [await distinct(front, 'a'), await distinct(front, 'b')];
  await Promise.all([reaching('RUNNING', front, a), reaching('RUNNING', front, b)]);
  const c = await distinct(front, 'c');
  expect(await readQueues(database)).toMatchObject([{ waiting: 1, running: 2 }]);
  expect(await (await front.fetch('/metrics')).text()).toMatch(/exports_waiting 1\n[^]*exports_running 2\n/);
  await cancelExport(front, a);
  await reaching('RUNNING', front, c);
});

test('organisations take turns, however many runs one of them has queued', async () => {
  const other = await front.newOrganisation();
  const requested = [];
  for (const name of ['a', 'b', 'c', 'd']) requested.push([front, await distinct(front, name)]);
  for (const name of ['a', 'b']) requested.push([other, await distinct(other, name)]);
  await startRunner({ runs: 1 });
  for (const [client, each] of requested) await reaching('DONE', client, each);
  const finished = await database.arrays('SELECT org FROM export_runs ORDER BY finished_ms');
  expect(finished.flat()).toEqual([org, other.org, org, other.org, org, org]);
});

test('the run of a server that is killed is taken over', async () => {
  const hold = await closing(holdFiles(database));
  const doomed = await closing(spawnServer(['--database-url', database.url, '--no-builder']));
  const requested = await requestExport(doomed, STOCK);
  await reaching('RUNNING', front, requested);
  await doomed.close('SIGKILL');
  await hold.close();
  await endLeases();
  await startRunner({});
  expect(String(await download(front, requested))).toBe(FILE);
});

test('a server that wakes after its run was taken over can change nothing', async () => {
  const requested = await requestExport(front, STOCK);
  const frozen = await claimRun(database, org, 60_000);
  await writeChunk(database, frozen, 0, Buffer.from('stale'));
  expect(await claimRun(database, org, 60_000)).toBeUndefined();
  await endLeases();
  const heir = await claimRun(database, org, 60_000);
  expect([
    await writeChunk(database, frozen, 5, Buffer.from('more')),
    await renewLease(database, frozen, 60_000),
    await failRun(database, frozen, 'Too late.'),
    await finishRun(database, frozen, { rows: 9, bytes: 5 }, DAY_MS),
  ]).toEqual([false, false, false, false]);
  await writeChunk(database, heir, 0, Buffer.from('fresh'));
  await finishRun(database, heir, { rows: 1, bytes: 5 }, DAY_MS);
  expect(String(await download(front, requested))).toBe('fresh');
});

test('a run keeps its lease for as long as it works, and a server that stops hands it back', async () => {
  await closing(holdFiles(database));
  const runner = await startRunner({ runs: 1, leaseMs: 300 });
  const requested = await requestExport(front, STOCK);
  await reaching('RUNNING', front, requested);
  const leaseMs = async () => (await database.arrays('SELECT lease_ms FROM export_runs'))[0][0];
  const first = await leaseMs();
  await eventually(async () => (await leaseMs()) > first + 300);
  await runner.close();
  expect((await readExport(front, requested)).status).toBe('QUEUED');
  expect(await claimRun(database, org, 1000)).toMatchObject({ attempt: 2, losses: 0 });
});

test('a run whose connection is cut is tried again', async () => {
  const hold = await closing(holdFiles(database));
  const runner = await startRunner({ runs: 1, leaseMs: 300 });
  const requested = await requestExport(front, STOCK);
  const cut = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'relation' AND query LIKE '%INSERT INTO export_chunks%'`;
  await eventually(async () => (await database.query(cut)).length > 0);
  await hold.close();
  expect(String(await download(front, requested))).toBe(FILE);
  expect(runner.logged).toEqual([expect.stringContaining('will be tried again')]);
});

test('a failed run says why if that is for the caller to know, and else tells only the log', async () => {
  await front.record(stockMove('sand', 2 ** 53 - 1), stockMove('sand', 2 ** 53 - 1));
  const lost = await distinct(front, 'lost');
  await database.query(`UPDATE export_runs SET losses = 5; ALTER TABLE export_chunks ADD CHECK (start > 0)`);
  const [refused, broken] = [await distinct(front, 'sand'), await distinct(front, 'tee')];
  const runner = await startRunner({ runs: 1 });
  const errorOf = async (requested) => (await reaching('FAILED', front, requested)).error;
  expect([await errorOf(lost), await errorOf(refused), await errorOf(broken)]).toEqual([
    'The run was interrupted 5 times.',
    'A quantity of "sand" is too large to be exact; the limit is 9007199254740991.',
    "The run failed; the server's log says why.",
  ]);
  expect(runner.logged.map(({ message }) => message)).toEqual([expect.stringContaining('check constraint')]);
});

test('each request expires in its own time, and the file and then the records are deleted', async () => {
  const runner = await startRunner({});
  const first = await reaching('DONE', front, await requestExport(front, STOCK));
  await runner.close();
  expect(Date.parse(first.expiresAt) - Date.parse(first.requestedAt)).toBeGreaterThanOrEqual(DAY_MS);
  await passTime(DAY_MS * 0.75);
  const second = await requestExport(front, STOCK);
  await passTime(DAY_MS * 0.75);
  await sweepExports(database);
  expect(await readExport(front, first)).toMatchObject({ status: 'EXPIRED', url: null });
  expect((await front.fetch(first.url)).status).toBe(410);
  expect(String(await download(front, second))).toBe(FILE);

  await passTime(DAY_MS);
  expect((await requestExport(front, STOCK)).shared).toBe(false);
  await startRunner({ runs: 0, keepSeconds: 0.05 });
  await eventually(async () => (await countChunks()) === 0);
  expect((await readExport(front, second)).status).toBe('EXPIRED');
  await passTime(30 * DAY_MS);
  await eventually(async () => (await readExport(front, second)) === null);
});
