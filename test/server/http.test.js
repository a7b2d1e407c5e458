import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { auditServer } from 'graphql-http';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { ADMIN_KEY, Client, startTestServer } from '../support/server.js';

const STOCK = '{ inventory(sku: "tea") { available } }';
const RECORD = 'mutation { record(events: []) { recorded } }';
const JSON_BODY = { method: 'POST', headers: { 'content-type': 'application/json' } };

const closing = closingAfterEach();
let server;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

test("passes all of graphql-http's audit, the first time and once its operations are compiled", async () => {
  const fetchFn = (url, init) => server.fetch(url.slice(server.url.length), init);
  for (let run = 0; run < 2; run++) {
    const results = await auditServer({ url: `${server.url}/graphql`, fetchFn });
    expect(results.length).toBeGreaterThan(50);
    expect(
      results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`),
    ).toEqual([]);
  }
});

test('no answer or refusal may be stored by a cache', async () => {
  const requests = [STOCK, STOCK, '{ nothing }'].map((query) => () => server.send({ query }));
  for (const send of [...requests, () => new Client(server.url, null).send({ query: STOCK })]) {
    expect((await send()).headers.get('cache-control')).toBe('private, no-store');
  }
});

test('a mutation cannot be sent by GET, even once it is compiled', async () => {
  for (let run = 0; run < 2; run++) await server.ask(RECORD);
  const response = await server.fetch(`/graphql?query=${encodeURIComponent(RECORD)}`);
  expect([response.status, response.headers.get('allow')]).toEqual([405, 'POST']);
});

test.each([
  [
    'bytes that are not UTF-8',
    { ...JSON_BODY, body: Buffer.from('{"query":"\xff"}', 'latin1') },
    400,
    'not UTF-8',
  ],
  ['broken JSON', { ...JSON_BODY, body: '{"query":' }, 400, 'is not JSON'],
  ['a batch', { ...JSON_BODY, body: '[{"query":"{ __typename }"}]' }, 400, 'one operation in each request'],
  [
    'a form',
    { method: 'POST', body: new URLSearchParams({ query: STOCK }) },
    415,
    'Content-Type: application/json',
  ],
])('%s gets a clear error', async (_, init, status, message) => {
  const response = await server.fetch('/graphql', init);
  expect([response.status, (await response.json()).errors[0].message]).toEqual([
    status,
    expect.stringContaining(message),
  ]);
});

test('a request that offers HTTP/2 gets an ordinary answer', async () => {
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const headers = { ...JSON_BODY.headers, ...offer, authorization: `Bearer ${ADMIN_KEY}` };
  const sending = request(`${server.url}/graphql`, { method: 'POST', headers, agent: false });
  const [response] = await once(sending.end(JSON.stringify({ query: STOCK })), 'response');
  expect(JSON.parse(await text(response)).data).toEqual({ inventory: { available: 0 } });
  sending.destroy();
});

test('CORS is closed until an origin is configured, and then open to that one', async () => {
  const open = await closing(
    startTestServer({ database: server.database, corsOrigins: ['https://shop.example'] }),
  );
  async function allowed({ url }, origin) {
    const preflight = { method: 'OPTIONS', headers: { origin, 'access-control-request-method': 'POST' } };
    const responses = [
      await fetch(`${url}/graphql`, preflight),
      await new Client(url).send({ query: STOCK }, { origin }),
      await new Client(url, 'wrong').send({ query: STOCK }, { origin }),
    ];
    return responses.map(({ headers }) => headers.get('access-control-allow-origin'));
  }
  expect(await allowed(server, 'https://shop.example')).toEqual([null, null, null]);
  expect(await allowed(open, 'https://other.example')).toEqual([null, null, null]);
  expect(await allowed(open, 'https://shop.example')).toEqual(Array(3).fill('https://shop.example'));
});

/** A server whose statements pass through `intercept` first. */
function interceptedServer(intercept, options) {
  const through = (method) => async (statement, values) => (
    await intercept(statement),
    server.database[method](statement, values)
  );
  const database = { url: server.database.url, query: through('query'), arrays: through('arrays') };
  return closing(startTestServer({ database, ...options }));
}

test('an unexpected error is masked and logged, and the cache is dropped', async () => {
  const lines = [];
  const failing = await interceptedServer(
    (statement) => {
      if (statement.includes('FROM keys'))
        throw Object.assign(new Error('SELECT went wrong'), { detail: 'a row' });
    },
    { logTo: { write: (line) => lines.push(JSON.parse(line)) } },
  );
  for (let run = 0; run < 2; run++) {
    await failing.ask(STOCK);
    expect(failing.services.ledgers.cache.bytes).toBeGreaterThan(0);
    expect((await failing.post('{ keys(subject: SKU) { nodes } }')).errors).toEqual([
      {
        message: 'Something went wrong in the server, and has been logged.',
        locations: [{ line: 1, column: 3 }],
        path: ['keys'],
        extensions: { code: 'INTERNAL_SERVER_ERROR' },
      },
    ]);
    expect(failing.services.ledgers.cache.bytes).toBe(0);
  }
  expect(lines.map(({ level, err }) => [level, err.message, err.detail])).toEqual(
    Array(2).fill(['error', 'SELECT went wrong', undefined]),
  );
});

test('stopping lets a request under way finish', async () => {
  let release;
  const slow = await interceptedServer(
    (statement) => statement.includes('FROM keys') && new Promise((go) => (release = go)),
  );
  const answer = slow.ask('{ keys(subject: SKU) { nodes } }');
  await eventually(() => release !== undefined);
  const stopped = slow.close();
  await eventually(() => expect(slow.fetch('/healthz')).rejects.toThrow());
  release();
  expect(await answer).toEqual({ keys: { nodes: [] } });
  await stopped;
});

test('health and metrics need no key, and name no organisation or key', async () => {
  const organisation = await server.newOrganisation();
  await organisation.ask('query SecretPlan { mine: item(sku: "secret-sku", item: "1") { sku } }');
  const anyone = new Client(server.url, null);
  for (const path of ['/healthz', '/readyz']) expect((await anyone.fetch(path)).status).toBe(200);
  const metrics = await (await anyone.fetch('/metrics')).text();
  expect(metrics).toMatch(/^tidemark_request_seconds_count\{field="item"\} 1$/m);
  expect(metrics).toMatch(/^tidemark_cache_hits_total \d+$/m);
  expect(metrics).toMatch(/^tidemark_snapshot_lag_events 0$/m);
  expect(metrics).not.toMatch(/secret|mine|served-|org=|key_/i);
});
