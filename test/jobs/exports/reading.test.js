import { eventFromInput } from '../../../src/engine/log/event-input.js';
import { REPORT_NAMES, REPORTS } from '../../../src/engine/exports/reports.js';
import { readingAt } from '../../../src/jobs/exports/reading.js';
import { Ledgers } from '../../../src/loaders/ledger.js';
import { findOrganisation } from '../../../src/store/organisations.js';
import { closingAfterEach } from '../../support/closing.js';
import { createTestDatabase } from '../../support/database.js';
import { eventually } from '../../support/eventually.js';
import { download, exportedText, readExport, requestExport, stockMove } from '../../support/exports.js';
import { startReplicatedServer } from '../../support/private-server.js';
import { startTestServer } from '../../support/server.js';

const closing = closingAfterEach();
const at = '2026-03-02T10:00:00Z';

let pair, server, org;
beforeAll(async () => {
  pair = await startReplicatedServer();
  server = await startTestServer({
    database: pair.primary.database,
    exports: { replicaUrl: pair.replica.url },
  });
  org = await findOrganisation(server.database, 'default');
});
afterEach(() => pair.resume());
afterAll(() => server.close().then(pair.close));

/** Which database a run at the head of the log would read, and what it would warn of. */
async function choice(url, waitMs) {
  const warnings = [];
  const mark = await new Ledgers(server.database).of(org).pin();
  const options = { replica: { url, waitMs }, warn: (message) => warnings.push(message) };
  const read = await readingAt(server.database, mark, options, async (view) => view.database.url);
  return [read === url ? 'replica' : 'primary', ...warnings];
}

test('a run waits for a replica that lags, and then has everything up to its mark', async () => {
  await pair.pause();
  await server.record(stockMove('tee', 5));
  const requested = await requestExport(server, { report: 'INVENTORY' });
  const looking = `SELECT FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND query LIKE '%FROM events%'`;
  await eventually(async () => (await pair.replica.database.query(looking)).length > 0);
  expect((await readExport(server, requested)).status).toBe('RUNNING');
  await server.record(stockMove('tee', 100));
  await pair.resume();
  expect(String(await download(server, requested))).toBe('sku,location,state,quantity\ntee,,available,5\n');
  expect(await choice(pair.replica.url, 40_000)).toEqual(['replica']);
});

test('every report can be read from a replica, which cannot be written to', async () => {
  await server.record(
    stockMove('cap', 1, at),
    { order: { shopper: 'ada', order: '1', start: at } },
    { message: { case: 'c', at, handler: 'ROBOT' } },
    { location: { location: 'yard', latitude: 1, longitude: 1 } },
    { stop: { shipment: 't', location: 'yard', sequence: 1 } },
    { ping: { shipment: 't', at, latitude: 1, longitude: 1 } },
  );
  for (const report of REPORT_NAMES) {
    const range = REPORTS[report].range && { from: '2026-03-02', to: '2026-03-03' };
    expect([report, await exportedText(server, { report, range, format: 'JSONL' })]).not.toEqual([
      report,
      '',
    ]);
  }
  expect(await server.database.query('SELECT FROM export_runs WHERE losses > 0')).toEqual([]);
});

test('the primary is read, with a warning, when the replica stays behind or is not there', async () => {
  await pair.pause();
  await server.record(stockMove('tee', 1));
  expect(await choice(pair.replica.url, 150)).toEqual(['primary', expect.stringContaining('It is behind.')]);
  const missing = Object.assign(new URL(pair.replica.url), { pathname: 'missing' }).href;
  expect(await choice(missing, 0)).toEqual(['primary', expect.stringContaining('Cannot connect')]);
});

test('a database with as many events of another history is never read', async () => {
  await server.record(stockMove('tee', 1));
  const stranger = await closing(createTestDatabase());
  const events = Array.from({ length: 50 }, (_, id) => eventFromInput({ id, ...stockMove('hat', 1) }));
  await new Ledgers(stranger).of(await findOrganisation(stranger, 'default')).record(events);
  expect(await choice(stranger.url, 0)).toEqual(['primary', expect.stringContaining('another history')]);
});
