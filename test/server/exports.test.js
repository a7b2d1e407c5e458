import { once } from 'node:events';
import { get } from 'node:http';
import { REPORT_NAMES, REPORTS } from '../../src/engine/exports/reports.js';
import { connect } from '../../src/store/database.js';
import { closingAfterEach } from '../support/closing.js';
import {
  CANCEL_EXPORT,
  cancelExport,
  download,
  exportedText,
  reaching,
  readExport,
  REQUEST_EXPORT,
  requestExport,
  stockMove,
} from '../support/exports.js';
import { Client, startTestServer } from '../support/server.js';

const closing = closingAfterEach();
const STOCK = { report: 'INVENTORY' };
const range = { from: '2026-03-01', to: '2026-04-01' };
const message = (text) => ({ message: { case: 'c', at: '2026-03-02T10:00:00Z', handler: 'ROBOT', text } });
const LIST = `query ($first: Int, $after: String) {
  exports(first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`;
const idsOf = async (client) => (await client.ask(LIST)).exports.nodes.map(({ id }) => id);

let server, admin;
beforeAll(async () => (server = await startTestServer({ exports: { runs: 1 } })));
beforeEach(async () => (admin = await server.newOrganisation()));
afterAll(() => server.close());

test('a download is a private attachment of a stated length, and HEAD says the same', async () => {
  await admin.record(stockMove('tée', 5));
  const { url, mark, bytes } = await reaching('DONE', admin, await requestExport(admin, STOCK));
  for (const method of ['GET', 'HEAD']) {
    const response = await admin.fetch(url, { method });
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'text/csv; charset=utf-8',
      'content-length': String(bytes),
      'content-disposition': `attachment; filename="inventory-${mark}.csv"`,
      'cache-control': 'private, no-store',
    });
    expect(await response.text()).toBe(
      method === 'GET' ? 'sku,location,state,quantity\ntée,,available,5\n' : '',
    );
  }
  expect(await exportedText(admin, { ...STOCK, format: 'JSONL', keys: [] })).toBe('');
});

test('only the key that asked and its admins see, download or cancel an export', async () => {
  const scopes = ['EXPORT', 'INVENTORY_READ'];
  const [owner, colleague] = [await admin.withKey(scopes), await admin.withKey(scopes)];
  const done = await reaching('DONE', owner, await requestExport(owner, STOCK));
  for (const other of [colleague, await server.newOrganisation()]) {
    expect([await readExport(other, done), await idsOf(other)]).toEqual([null, []]);
    expect((await other.fetch(done.url)).status).toBe(404);
    expect(await other.refusal(CANCEL_EXPORT, done)).toBe(
      `BAD_USER_INPUT: id: this API key has no export "${done.id}".`,
    );
  }
  const statusFor = async (client, path = done.url) => (await client.fetch(path)).status;
  expect(await statusFor(new Client(server.url, null))).toBe(401);
  expect(await statusFor(new Client(server.url, null), '/exports/a/b')).toBe(401);
  expect(await statusFor(await admin.withKey(['INVENTORY_READ']))).toBe(403);
  expect(await statusFor(owner, '/exports/%00')).toBe(404);
  expect([await statusFor(owner), await statusFor(admin), await idsOf(admin)]).toEqual([200, 200, [done.id]]);
  await cancelExport(admin, done);
  expect(await statusFor(owner)).toBe(410);
  await admin.ask('mutation ($id: ID!) { revokeApiKey(id: $id) { id } }', { id: owner.id });
  expect(await statusFor(owner)).toBe(401);
});

test.each(REPORT_NAMES)('%s needs each of its scopes, and no more', async (report) => {
  const needed = {
    INVENTORY: ['INVENTORY_READ'],
    CASES: ['RESOLUTION_READ'],
    GEOFENCES: ['GEOFENCE_READ'],
    VISITS: ['GEOFENCE_READ'],
    EVENTS: ['EVENTS_READ', 'GEOFENCE_READ'],
  }[report] ?? ['SATURATION_READ'];
  const scopes = ['EXPORT', ...needed];
  const refusalWith = async (held) =>
    (await admin.withKey(held)).refusal(REQUEST_EXPORT, {
      input: { report, range: REPORTS[report].range && range },
    });
  expect(await refusalWith(scopes)).toBeUndefined();
  for (const missing of scopes) {
    expect(await refusalWith(scopes.filter((scope) => scope !== missing))).toMatch(/^FORBIDDEN/);
  }
});

test("EVENTS holds only the domains that the key may read, even after an admin's run", async () => {
  await admin.record({ id: 'stock', ...stockMove('tee', 5) }, { id: 'talk', ...message('secret') });
  const kindsFor = async (client) =>
    (await exportedText(client, { report: 'EVENTS', maxAgeSeconds: 600 })).match(/^\w+/gm);
  expect(await kindsFor(admin)).toEqual(['id', 'stock', 'talk']);
  expect(await kindsFor(await admin.withKey(['EXPORT', 'EVENTS_READ', 'INVENTORY_READ']))).toEqual([
    'id',
    'stock',
  ]);
});

test("a download comes out of the key's budget", async () => {
  const frugal = await admin.withKey(['EXPORT', 'INVENTORY_READ'], { costPerMinute: 101 });
  const { url } = await reaching('DONE', admin, await requestExport(frugal, STOCK));
  expect([(await frugal.fetch(url)).status, (await frugal.fetch(url)).status]).toEqual([200, 429]);
});

test('exports are listed newest first, a page at a time', async () => {
  const ids = [];
  for (let nth = 0; nth < 3; nth++) ids.unshift((await requestExport(admin, STOCK)).id);
  const { exports: first } = await admin.ask(LIST, { first: 2 });
  const { exports: second } = await admin.ask(LIST, { first: 2, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...second.nodes].map(({ id }) => id)).toEqual(ids);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect(await admin.refusal(LIST, { after: `${first.pageInfo.endCursor}x` })).toMatch(/is not a cursor/);
});

test.each([
  [{ report: 'CASES' }, 'range: CASES needs one, with from and to.'],
  [{ ...STOCK, range }, 'range: INVENTORY is about one instant; give at instead.'],
  [{ report: 'EVENTS', at: '2026-03-01T00:00:00Z' }, 'at: EVENTS covers a range; give that instead.'],
  [{ ...STOCK, maxAgeSeconds: -1 }, 'maxAgeSeconds: -1 is negative; give 0 or more.'],
  [
    { ...STOCK, format: 'GEOJSON' },
    'format: GEOJSON is only for GEOFENCES and VISITS; give CSV, JSONL or PARQUET for INVENTORY.',
  ],
  [
    { report: 'CASES', range: { from: range.to, to: range.from } },
    'range ends at 2026-03-01, before it starts at 2026-04-01; swap from and to.',
  ],
])('%j is refused', async (input, reason) => {
  expect(await admin.refusal(REQUEST_EXPORT, { input })).toBe(`BAD_USER_INPUT: ${reason}`);
  expect(await idsOf(admin)).toEqual([]);
});

test('a server with one connection serves any file, while other downloads stall or are abandoned', async () => {
  const texts = Array.from({ length: 24 }, (_, nth) => String(nth % 10).repeat(900_000));
  for (const some of [texts.slice(0, 12), texts.slice(12)]) await admin.record(some.map(message));
  const done = await reaching(
    'DONE',
    admin,
    await requestExport(admin, { report: 'EVENTS', format: 'JSONL' }),
  );
  const database = await closing(connect(server.database.url, { poolSize: 1 }));
  const other = await closing(startTestServer({ database, exports: { runs: 0 } }));

  const headers = { authorization: `Bearer ${admin.secret}` };
  const [abandoned, stalled] = [0, 1].map(() => get(other.url + done.url, { headers }).on('error', () => {}));
  await Promise.all([abandoned, stalled].map((request) => once(request, 'response')));
  await closing({ close: () => stalled.destroy() });
  abandoned.destroy();
  const lines = String(await download(new Client(other.url, admin.secret), done))
    .trimEnd()
    .split('\n');
  expect(lines.map((line, nth) => JSON.parse(line).message.text === texts[nth])).toEqual(
    texts.map(() => true),
  );
});

test('a file that is not ready is refused, and one that loses a chunk is cut short, not ended', async () => {
  const idle = await closing(startTestServer({ exports: { runs: 0 }, logLevel: 'silent' }));
  expect((await idle.fetch(`/exports/${(await requestExport(idle, STOCK)).id}`)).status).toBe(409);

  await admin.record(message('x'.repeat(900_000)));
  const done = await reaching('DONE', admin, await requestExport(admin, { report: 'EVENTS' }));
  const lose = (start) =>
    server.database.query('DELETE FROM export_chunks WHERE org = $1 AND start >= $2', [admin.org, start]);
  await lose(500_000);
  await expect(download(admin, done)).rejects.toThrow();
  await lose(0);
  const response = await admin.fetch(done.url);
  expect([response.status, response.headers.get('content-disposition')]).toEqual([503, null]);
  expect((await response.json()).errors[0].extensions.code).toBe('UNAVAILABLE');
});
