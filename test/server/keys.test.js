import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { Client, startTestServer } from '../support/server.js';

const STOCK = '{ inventory(sku: "tea") { available } }';
const REVOKE = 'mutation ($id: ID!) { revokeApiKey(id: $id) { revokedAt } }';
const move = (quantity) => ({ stockMove: { sku: 'tea', at: '2026-01-01T00:00:00Z', quantity } });

const closing = closingAfterEach();
let server;
let admin;
beforeAll(async () => (server = await startTestServer()));
beforeEach(async () => (admin = await server.newOrganisation()));
afterAll(() => server.close());

test('a request with no key, or a wrong one, is refused before anything is read', async () => {
  const otherOrganisation = admin.secret.replace(/_\d+_/, `_${(await server.newOrganisation()).org}_`);
  for (const secret of [
    null,
    'x',
    `${admin.secret}0`,
    otherOrganisation,
    admin.secret.replace(/_\d+_/, '_999_'),
  ]) {
    const response = await new Client(server.url, secret).send({ query: '{ not valid' });
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    expect(await response.json()).toEqual({
      errors: [{ message: expect.any(String), extensions: { code: 'UNAUTHENTICATED' } }],
    });
  }
  expect([...server.services.ledgers.byOrg.keys()]).not.toContain(999);
});

test('an admin key too short to be safe stops the server from starting', async () => {
  await expect(startTestServer({ database: server.database, adminKey: 'short' })).rejects.toThrow(
    '24 or more',
  );
});

test('the database holds no secret', async () => {
  const rows = await server.database.query('SELECT k::text AS row FROM api_keys k');
  expect(rows.length).toBeGreaterThan(0);
  expect(JSON.stringify(rows)).not.toContain(admin.secret.split('_')[2]);
});

test('viewer describes the key, and apiKeys shows when each was last used', async () => {
  const partner = await admin.withKey(['EXPORT', 'INVENTORY_READ', 'EXPORT']);
  const lastUsed = async () => (await admin.ask('{ apiKeys { lastUsedAt } }')).apiKeys[1].lastUsedAt;
  expect(await lastUsed()).toBeNull();
  const { viewer } = await partner.ask('{ viewer { id scopes costPerMinute revokedAt lastUsedAt } }');
  expect(viewer).toMatchObject({
    id: partner.id,
    scopes: ['INVENTORY_READ', 'EXPORT'],
    costPerMinute: 200_000,
    revokedAt: null,
  });
  await eventually(async () => (await lastUsed()) !== null);
  expect(Math.abs(Date.parse(await lastUsed()) - Date.parse(viewer.lastUsedAt))).toBeLessThanOrEqual(10_000);
});

test('a key revoked through one server fails on its next request to another', async () => {
  const other = await closing(startTestServer({ database: server.database }));
  const partner = await admin.withKey(['INVENTORY_READ']);
  const elsewhere = new Client(other.url, partner.secret);
  for (let run = 0; run < 2; run++) await elsewhere.ask(STOCK);
  const first = await admin.ask(REVOKE, partner);
  expect(await elsewhere.refusal(STOCK)).toBe('UNAUTHENTICATED: This API key has been revoked.');
  expect(await admin.ask(REVOKE, partner)).toEqual(first);
});

test('a key stops working when it expires', async () => {
  const partner = await admin.withKey(['INVENTORY_READ'], { expiresAt: '2999-01-01T00:00:00Z' });
  await partner.ask(STOCK);
  await server.database.query('UPDATE api_keys SET expires_ms = 0 WHERE org = $1 AND id = $2', [
    admin.org,
    partner.id,
  ]);
  await admin.ask('mutation { updateOrganisation { name } }');
  expect(await partner.refusal(STOCK)).toBe(
    'UNAUTHENTICATED: This API key expired at 1970-01-01T00:00:00.000Z.',
  );
});

test('a proven key, with a budget, adds no statement to the one read of the head', async () => {
  const statements = [];
  const spy = (method) => (text, values) => (statements.push(text), server.database[method](text, values));
  const database = { url: server.database.url, query: spy('query'), arrays: spy('arrays') };
  const watched = await closing(startTestServer({ database }));
  const partner = new Client(watched.url, (await admin.withKey(['INVENTORY_READ'])).secret);
  await partner.ask(STOCK);
  statements.length = 0;
  for (let run = 0; run < 3; run++) await partner.fetch(`/graphql?query=${encodeURIComponent(STOCK)}`);
  const onPath = statements.filter((text) => /organisations|api_keys/.test(text));
  expect(onPath).toEqual(Array(3).fill(expect.stringMatching(/^SELECT position/)));
});

test.each([
  ['name: "", scopes: [ADMIN]', /^BAD_USER_INPUT: name: it is empty/],
  ['name: "a", scopes: []', /^BAD_USER_INPUT: scopes: none is given/],
  ['name: "a", scopes: [ADMIN], costPerMinute: 0', /^BAD_USER_INPUT: costPerMinute: 0/],
  [
    'name: "a", scopes: [ADMIN], expiresAt: "2020-01-01T00:00:00Z"',
    /^BAD_USER_INPUT: expiresAt: .* has passed/,
  ],
])('createApiKey(%s) is refused', async (given, message) => {
  expect(await admin.refusal(`mutation { createApiKey(${given}) { secret } }`)).toMatch(message);
});

test('nothing of one organisation reaches another: not its stock, keys, marks or cursors', async () => {
  const other = await server.newOrganisation();
  const mark = await admin.record(move(5));
  const partner = await admin.withKey(['INVENTORY_READ']);
  const { keys } = await admin.ask('{ keys(subject: SKU) { pageInfo { endCursor } } }');
  for (let run = 0; run < 2; run++) expect((await admin.ask(STOCK)).inventory.available).toBe(5);

  expect((await other.ask(STOCK)).inventory.available).toBe(0);
  expect((await other.ask('{ apiKeys { id } }')).apiKeys).toHaveLength(1);
  expect(await other.refusal(REVOKE, partner)).toMatch(/^BAD_USER_INPUT: id: .* is not the id of one of/);
  expect(await other.refusal(`{ inventory(sku: "tea", knownAt: "${mark}") { sku } }`)).toMatch(
    /not a mark of this organisation/,
  );
  expect(
    await other.refusal(`{ keys(subject: SKU, after: "${keys.pageInfo.endCursor}") { nodes } }`),
  ).toMatch(/not a mark of this organisation/);
});

test('updateOrganisation changes what is given, for the next request', async () => {
  const update = (given) =>
    admin.ask(`mutation { updateOrganisation(${given}) { timeZone exportMaxAgeSeconds } }`);
  await update('timeZone: "Europe/Rome", geofence: { epsMeters: 30 }');
  expect(await update('timeZone: null, exportMaxAgeSeconds: 60, geofence: { minPings: 7 }')).toEqual({
    updateOrganisation: { timeZone: 'Europe/Rome', exportMaxAgeSeconds: 60 },
  });
  expect((await admin.ask('{ geofence(location: "x") { settings } }')).geofence.settings).toMatchObject({
    epsMeters: 30,
    minPings: 7,
  });
  await expect(update('geofence: { epsMeters: -1 }')).rejects.toThrow(/^geofence.epsMeters: -1/);
  await expect(update('exportMaxAgeSeconds: -1')).rejects.toThrow(/^exportMaxAgeSeconds: -1/);
});

test("a mutation's later fields and its mark include what it recorded", async () => {
  const mutation = `mutation ($a: [EventInput!]!, $b: [EventInput!]!) {
    a: record(events: $a) { recorded } updateOrganisation { events } b: record(events: $b) { mark }
  }`;
  for (const round of [1, 2]) {
    const { data, extensions } = await admin.post(mutation, {
      a: { id: `a${round}`, ...move(1) },
      b: { id: `b${round}`, ...move(1) },
    });
    expect([data.updateOrganisation.events, extensions.mark]).toEqual([2 * round - 1, data.b.mark]);
  }
});
