import { createTestDatabase } from '../support/database.js';
import { closingAfterEach } from '../support/closing.js';
import { startTestServer } from '../support/server.js';

const closing = closingAfterEach();
let database;
beforeAll(async () => (database = await createTestDatabase()));
afterAll(() => database.close());

const serve = (options) => closing(startTestServer({ database, ...options }));
const policyOf = (response) => response.headers.get('content-security-policy').split('; ');

test('the page needs no key, is checked at each visit, and may reach only its own server', async () => {
  const page = await fetch((await serve()).url);
  expect(page.status).toBe(200);
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect(policyOf(page)).toEqual([
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ]);
});

test('an asset is cached for good, and nothing else in the build is served', async () => {
  const server = await serve();
  const [script] = /\/assets\/[^"]+\.js/.exec(await (await server.fetch('/')).text());
  const { headers } = await server.fetch(script, { method: 'HEAD' });
  expect(headers.get('content-type')).toMatch(/javascript/);
  expect(headers.get('cache-control')).toMatch(/immutable/);
  for (const path of ['/assets/missing.js', '/assets/', '/assets/..%2f..%2fcli/main.js', '/cli/main.js'])
    expect(`${path} ${(await server.fetch(path)).status}`).toMatch(/ 40[34]$/);
});

test('a tile address lets in images from its origin, and changes nothing else', async () => {
  const mapTiles = 'http://127.0.0.1:8080/maps/{z}/{x}/{y}.png?style=grey';
  const server = await serve({ mapTiles });
  const plain = policyOf(await (await serve()).fetch('/'));
  expect(policyOf(await server.fetch('/')).filter((rule) => !plain.includes(rule))).toEqual([
    "img-src 'self' data: http://127.0.0.1:8080",
  ]);
  expect(await (await server.fetch('/console.json')).json()).toEqual({ mapTiles });
});

test.each([
  'tiles.example/{z}/{x}/{y}.png',
  'https://tiles.example/map.png',
  'https://{s}.tiles.example/{z}/{x}/{y}.png',
  'https://*/{z}/{x}/{y}.png',
  'https://a;script-src/{z}/{x}/{y}.png',
  'file:///{z}/{x}/{y}.png',
])('the tile address %s is refused', async (mapTiles) => {
  await expect(startTestServer({ database, mapTiles })).rejects.toThrow(
    /^--map-tiles: .* is not a tile address/,
  );
});
