import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { Client, startTestServer } from '../support/server.js';
import { openSocket } from '../support/socket.js';

const STOCK = 'subscription { inventoryChanged(skus: ["tea"]) { available } }';
const move = (quantity) => ({ stockMove: { sku: 'tea', at: '2026-01-01T00:00:00Z', quantity } });
const available = (message) => message.payload.data.inventoryChanged.available;

const closing = closingAfterEach();
let server;
let admin;
beforeAll(async () => (server = await startTestServer({ limits: { subscriptions: 2 } })));
beforeEach(async () => (admin = await server.newOrganisation()));
afterAll(() => server.close());

test("graphql-ws's own client sees writes made through another server, each with its mark", async () => {
  const other = await closing(startTestServer({ database: server.database }));
  const client = createClient({
    url: `${server.url.replace('http', 'ws')}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${admin.secret}` },
  });
  const stream = client.iterate({ query: STOCK });
  expect((await stream.next()).value.data).toEqual({ inventoryChanged: { available: 0 } });
  await new Client(other.url, admin.secret).record(move(3));
  const { data, extensions } = (await stream.next()).value;
  await stream.return();
  await client.dispose();

  await admin.record(move(4));
  const then = await admin.ask(
    'query ($mark: Mark) { inventory(sku: "tea", knownAt: $mark) { available } }',
    extensions,
  );
  expect([data.inventoryChanged.available, then.inventory.available]).toEqual([3, 3]);
});

test('the key may come in the header, and a socket with none or a wrong one is closed', async () => {
  const socket = await closing(openSocket(admin, { inHeader: true }));
  expect((await socket.post('{ viewer { name } }')).data).toEqual({ viewer: { name: 'admin' } });
  expect(await (await openSocket({ url: server.url })).closed).toMatch(/^4403 Send an API key/);
  expect(await (await openSocket({ ...admin, secret: 'wrong' })).closed).toBe(
    '4403 This API key is not known here.',
  );
});

test('a subscription needs its scope, and is paid for', async () => {
  const unscoped = await closing(openSocket(await admin.withKey(['SATURATION_READ'])));
  expect((await unscoped.post(STOCK)).errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
  const poor = await closing(openSocket(await admin.withKey(['INVENTORY_READ'], { costPerMinute: 2 })));
  const many = 'subscription ($skus: [ID!]!) { inventoryChanged(skus: $skus) { sku } }';
  expect((await poor.post(many, { skus: ['a', 'b', 'c'] })).errors).toMatchObject([
    { extensions: { code: 'RATE_LIMITED' } },
  ]);
});

test('revoking a key closes its socket, which is sent nothing recorded afterwards', async () => {
  const partner = await admin.withKey(['INVENTORY_READ']);
  const socket = await openSocket(partner);
  socket.start(STOCK);
  expect(available(await socket.next())).toBe(0);
  await admin.ask('mutation ($id: ID!) { revokeApiKey(id: $id) { id } }', { id: partner.id });
  await admin.record(move(1));
  expect(await socket.next()).toBe('4403 This API key has been revoked.');
});

test('a quiet socket is closed when its key expires', async () => {
  const partner = await admin.withKey(['INVENTORY_READ']);
  const expiresMs = Date.now() + 700;
  await server.database.query('UPDATE api_keys SET expires_ms = $3 WHERE org = $1 AND id = $2', [
    admin.org,
    partner.id,
    expiresMs,
  ]);
  const socket = await openSocket(partner);
  expect(await socket.closed).toBe(`4403 This API key expired at ${new Date(expiresMs).toISOString()}.`);
});

test('a socket may have only so many operations under way, and ending one makes room', async () => {
  const socket = await closing(openSocket(admin));
  for (let count = 0; count < 2; count++) await (socket.start(STOCK), socket.next());
  expect((await socket.post(STOCK)).errors).toEqual([
    {
      message: 'This socket has too many operations under way; the limit is 2.',
      extensions: { code: 'LIMIT_EXCEEDED', limit: 2 },
    },
  ]);
  socket.send({ type: 'complete', id: '1' });
  socket.start(STOCK);
  expect(available(await socket.next())).toBe(0);
});

test('a subscriber that does not read is cut off with the reason, and can resume with no gap', async () => {
  const EVENTS = 'subscription ($after: Mark) { eventRecorded(after: $after) { id mark body } }';
  const { mark } = (await admin.ask('{ organisation { mark } }')).organisation;
  const message = { case: 'c', at: '2026-01-01T00:00:00Z', handler: 'ROBOT', text: 'x'.repeat(200_000) };
  const ids = Array.from({ length: 120 }, (_, index) => `m-${index}`);
  for (const from of [0, 60]) await admin.record(ids.slice(from, from + 60).map((id) => ({ id, message })));

  const slow = await openSocket(admin);
  const received = [];
  slow.socket.on('message', (data) => received.push(JSON.parse(data).payload.data.eventRecorded));
  slow.start(EVENTS, { after: mark });
  slow.socket.pause();
  await eventually(async () =>
    /^tidemark_slow_sockets_total 1$/m.test(await (await server.fetch('/metrics')).text()),
  );
  slow.socket.resume();
  expect(await slow.closed).toMatch(/^1008 Too slow/);
  expect(received.length).toBeLessThan(ids.length);

  const again = await closing(openSocket(admin));
  again.start(EVENTS, { after: received.at(-1).mark });
  while (received.length < ids.length) received.push((await again.next()).payload.data.eventRecorded);
  expect(received.map(({ id }) => id)).toEqual(ids);
});

test('stopping the server tells subscribers why', async () => {
  const stopping = await startTestServer({ database: server.database });
  const socket = await openSocket(stopping);
  await (socket.start(STOCK), socket.next());
  await stopping.close();
  expect(await socket.closed).toBe('1001 The server is stopping.');
});

test('a subscription over HTTP is told what to use', async () => {
  expect(await admin.refusal(STOCK)).toMatch(/^BAD_USER_INPUT: A subscription needs a WebSocket/);
});
