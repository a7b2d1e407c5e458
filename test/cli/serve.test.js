import { createTestDatabase } from '../support/database.js';
import { spawnServer, tidemark } from '../support/cli.js';
import { ADMIN_KEY, Client } from '../support/server.js';

const STOCK = '{ inventory(sku: "tea") { available } }';
const move = { stockMove: { sku: 'tea', at: '2026-01-01T00:00:00Z', quantity: 5 } };

let database;
let where;
beforeAll(async () => {
  database = await createTestDatabase();
  where = ['--database-url', database.url];
});
afterAll(() => database.close());

test('with no key yet, a log is told how to make one and is shown no secret', async () => {
  const server = await spawnServer(where, { env: { TIDEMARK_ADMIN_KEY: '' } });
  expect((await server.post(STOCK)).status).toBe(401);
  const { stdout, stderr } = await server.close();
  expect(stderr).toContain('tidemark key create admin --scope ADMIN');
  expect(stdout + stderr).not.toMatch(/tm_\d/);
});

describe('a running server', () => {
  let server;
  beforeAll(async () => {
    server = await spawnServer([...where, '--log-level', 'debug'], { env: { TIDEMARK_MAX_KEYS: '2' } });
    await server.record(move);
  });
  afterAll(() => server.close());

  test('listens on loopback and takes limits from variables', async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await server.refusal('{ inventories(skus: ["a", "b", "c"]) { sku } }')).toBe(
      'LIMIT_EXCEEDED: skus: it lists 3 values; the limit is 2.',
    );
  });

  test('a second one on its port says so in one line', async () => {
    const { port } = new URL(server.url);
    expect(await tidemark(['serve', '--port', port, ...where])).toMatchObject({
      code: 1,
      stderr: `tidemark: Port ${port} on 127.0.0.1 is taken; stop what uses it, or give another --port.\n`,
    });
  });

  test('query prints the response, and exits 1 when it has errors', async () => {
    const query = 'query ($sku: ID!) { inventory(sku: $sku) { available } }';
    const good = await tidemark(['query', query, '--variables', '{"sku":"tea"}', ...where]);
    expect([good.code, JSON.parse(good.stdout).data]).toEqual([0, { inventory: { available: 5 } }]);
    const bad = await tidemark(['query', '-', ...where], { input: query });
    expect([bad.code, JSON.parse(bad.stdout).errors[0].extensions.code]).toEqual([1, 'BAD_USER_INPUT']);
  });

  test('org and key make, list and revoke what it serves', async () => {
    const acme = ['--org', 'acme', ...where];
    await tidemark(['org', 'create', 'acme', '--time-zone', 'Europe/Rome', ...where]);
    const { stdout } = await tidemark(['key', 'create', 'shop', '--scope', 'INVENTORY_READ', ...acme]);
    expect(stdout).toMatch(/^tm_\w+\n$/);
    const shop = new Client(server.url, stdout.trim());
    expect(await shop.ask('{ organisation { name timeZone events } }')).toEqual({
      organisation: { name: 'acme', timeZone: 'Europe/Rome', events: 0 },
    });

    await tidemark(['key', 'revoke', 'shop', ...acme]);
    expect(await shop.refusal(STOCK)).toBe('UNAUTHENTICATED: This API key has been revoked.');
    expect((await tidemark(['key', 'list', ...acme])).stdout).toMatch(
      /shop +INVENTORY_READ +200000 +revoked/,
    );
  });

  test('stops cleanly on SIGTERM, having logged JSON with no secret or query', async () => {
    await server.fetch(`/graphql?query=${encodeURIComponent(STOCK)}`);
    const { code, stderr } = await server.close();
    const messages = stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg);
    expect([code, messages[0], messages.at(-1)]).toEqual([0, 'listening', 'stopping']);
    expect(messages).toContain('request');
    expect(stderr).not.toMatch(new RegExp(`${ADMIN_KEY}|tm_\\d|tea`));
  });
});
