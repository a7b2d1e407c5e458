import { once } from 'node:events';
import { request } from 'node:http';
import { getIntrospectionQuery } from 'graphql';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { ADMIN_KEY, startTestServer } from '../support/server.js';
import { openSocket } from '../support/socket.js';

const times = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join(' ');
const REQUEST_BYTES = 300_000;

const closing = closingAfterEach();
let server;
beforeAll(async () => (server = await startTestServer({ limits: { requestBytes: REQUEST_BYTES } })));
afterAll(() => server.close());

const doubling = times(18, (n) => `fragment F${n} on __Type { name { ...F${n + 1} } kind { ...F${n + 1} } }`);

test.each([
  [
    'tokens',
    `{ inventories(skus: [${times(20_000, () => '1')}]) { sku } }`,
    'has too many tokens; the limit is 20000',
  ],
  ['depth', `${times(21, () => '{ a')} ${times(21, () => '}')}`, 'is nested too deeply; the limit is 20'],
  ['depth past the parser', times(9900, () => '{ a'), 'is nested too deeply'],
  [
    'depth of inline fragments',
    `{ ${times(40, () => '... {')} a ${times(41, () => '}')}`,
    'is nested too deeply',
  ],
  ['depth of a value', `{ a(b: ${'['.repeat(40)}${']'.repeat(40)}) }`, 'is nested too deeply'],
  ['depth through a cycle', '{ ...A } fragment A on Query { a { ...A } }', 'is nested too deeply'],
  ['aliases', `{ ${times(501, (n) => `a${n}: __typename`)} }`, 'has too many aliases; the limit is 500'],
  [
    'aliases through fragments',
    `{ ${times(30, (n) => `a${n}: viewer { ...F }`)} } fragment F on ApiKey { ${times(30, (n) => `b${n}: id`)} }`,
    'has too many aliases',
  ],
  ['fragments that double', `{ ...F0 } ${doubling}`, 'has too many tokens once its fragments are spread'],
  ['a repeated field', `{ ${times(9000, () => '__typename')} }`, 'repeats its fields'],
  [
    'the same in a fragment never used',
    `{ a } fragment F on Query { ${times(9000, () => '__typename')} }`,
    'repeats its fields',
  ],
  [
    'many fragments side by side',
    `{ ${times(1500, (n) => `...F${n}`)} } ${times(1500, (n) => `fragment F${n} on Query { a${n} }`)}`,
    'repeats its fields',
  ],
])('%s: refused before validation, over HTTP and WebSocket', async (_, query, problem) => {
  const { status, ...answer } = await server.post(query);
  expect([status, answer.errors]).toEqual([
    400,
    [
      {
        message: expect.stringContaining(`The query ${problem}`),
        extensions: { code: 'LIMIT_EXCEEDED', limit: expect.any(Number) },
      },
    ],
  ]);
  expect(await (await closing(openSocket(server))).post(query)).toEqual(answer);
});

test('introspection and a dashboard of 100 aliases meet no limit', async () => {
  await server.ask(getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true }));
  const tiles = times(100, (n) => `tile${n}: inventory(sku: "${n}") { ...Tile left: available }`);
  const data = await server.ask(
    `{ ${tiles} } fragment Tile on Inventory { sku locations { states { state } } }`,
  );
  expect(Object.keys(data)).toHaveLength(100);
});

test('a request past the size limit gets 413, and closes a socket', async () => {
  const query = `{ viewer { id } } # ${'x'.repeat(REQUEST_BYTES)}`;
  expect(await server.post(query)).toMatchObject({
    status: 413,
    errors: [{ extensions: { code: 'LIMIT_EXCEEDED', limit: REQUEST_BYTES } }],
  });
  const socket = await openSocket(server);
  socket.start(query);
  expect(await socket.closed).toMatch(/^1009/);
});

/** Announces a large body, and sends none of it. */
function upload(secret) {
  const headers = {
    authorization: `Bearer ${secret}`,
    'content-type': 'application/json',
    'content-length': REQUEST_BYTES,
  };
  const sending = request(`${server.url}/graphql`, { method: 'POST', headers, agent: false }).on(
    'error',
    () => {},
  );
  sending.flushHeaders();
  return {
    status: once(sending, 'response').then(
      ([{ statusCode }]) => statusCode,
      () => 0,
    ),
    close: () => sending.destroy(),
  };
}

test('a large body is not waited for when its key is wrong', async () => {
  expect(await (await closing(upload('wrong'))).status).toBe(401);
});

test('too many large bodies at once get 503, while small requests are served, until there is room', async () => {
  const uploads = Array.from({ length: 9 }, () => upload(ADMIN_KEY));
  expect(await Promise.race(uploads.map(({ status }) => status))).toBe(503);
  await server.ask('{ viewer { id } }');
  for (const { close } of uploads) close();
  await eventually(() => server.ask(`{ viewer { id } } # ${'x'.repeat(REQUEST_BYTES - 100)}`));
});

test('so do bodies that announce no length', async () => {
  const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' };
  const uploads = Array.from({ length: 9 }, () =>
    request(`${server.url}/graphql`, { method: 'POST', headers, agent: false }),
  );
  for (const sending of uploads) sending.on('error', () => {}).write(' '.repeat(REQUEST_BYTES - 1));
  const [{ statusCode }] = await Promise.any(uploads.map((sending) => once(sending, 'response')));
  for (const sending of uploads) sending.destroy();
  expect(statusCode).toBe(503);
  await eventually(() => server.ask(`{ viewer { id } } # ${'x'.repeat(REQUEST_BYTES - 100)}`));
});

test("buckets are counted over all of a request's aliases", async () => {
  const month = 'inventoryHistory(sku: "a", every: MINUTE, range: { from: "2026-01-01", to: "2026-02-01" })';
  const refusal = "LIMIT_EXCEEDED: The request's ranges have about 133920 buckets; the limit is 100000.";
  expect(await server.refusal(`{ ${times(3, (n) => `a${n}: ${month} { inStockShare }`)} }`)).toBe(refusal);
  expect(await server.refusal(`{ ${month} { ${times(3, (n) => `a${n}: buckets { min }`)} } }`)).toBe(refusal);
  expect(await server.refusal(`{ ${times(2, (n) => `a${n}: ${month} { inStockShare }`)} }`)).toBeUndefined();
});
