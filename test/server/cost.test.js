import { Meter } from '../../src/server/keys/meter.js';
import { shareUsage } from '../../src/server/keys/share-usage.js';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { Client, startTestServer } from '../support/server.js';

const STOCKS = 'query ($skus: [ID!]!) { inventories(skus: $skus) { sku } }';
const RECORD = 'mutation ($events: [EventInput!]!) { record(events: $events) { recorded } }';
const skus = (count) => ({ skus: Array.from({ length: count }, (_, index) => `sku-${index}`) });
const moves = (count) =>
  skus(count).skus.map((sku) => ({ id: sku, stockMove: { sku, at: '2026-01-01T00:00:00Z', quantity: 1 } }));
const history = (days) =>
  `inventoryHistory(sku: "a", every: MINUTE, range: { from: "2026-01-01", to: "2026-01-0${1 + days}" })`;

const closing = closingAfterEach();
let server;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

test.each([
  [
    'a question about one key',
    '{ inventory(sku: "a") { available states { state } attributes { name } } }',
    {},
    1,
  ],
  ['a list in a variable', STOCKS, skus(40), 40],
  ['a list written out', '{ inventories(skus: ["a", "b", "c"]) { sku } }', {}, 3],
  ['an empty list', STOCKS, skus(0), 1],
  ['a default page', '{ catalogue(first: null) { nodes { sku } } }', {}, 100],
  ['a count of all rows', '{ catalogue(first: 5) { totalCount } }', {}, 1005],
  ['a range', `{ ${history(5)} { inStockShare } }`, {}, 72],
  ['a batch', RECORD, { events: moves(25) }, 3],
  ['aliases', '{ a: inventory(sku: "a") { sku } b: inventory(sku: "a") { sku } }', {}, 2],
  [
    'aliases within a field',
    `{ ${history(5)} { a: buckets { min } b: buckets { x: min y: min } } }`,
    {},
    3 * 72,
  ],
  [
    'fragments',
    '{ ...A ... { c: viewer { id } } } fragment A on Query { a: viewer { id } b: viewer { id } }',
    {},
    3,
  ],
  ['a field that fragments repeat', '{ viewer { id ...A } } fragment A on ApiKey { id }', {}, 1],
  ['introspection', '{ __schema { description } }', {}, 100],
])('the price of %s', async (_, query, variables, cost) => {
  for (let run = 0; run < 2; run++) {
    expect((await server.post(query, variables)).extensions.cost).toEqual({
      requested: cost,
      remaining: null,
    });
  }
});

test('a budget counts down, and a request that it cannot cover is refused whole and costs nothing', async () => {
  const admin = await server.newOrganisation();
  const partner = await admin.withKey(['INVENTORY_READ', 'INVENTORY_WRITE'], { costPerMinute: 10 });
  expect((await partner.post(STOCKS, skus(6))).extensions.cost).toEqual({ requested: 6, remaining: 4 });

  const both =
    'mutation ($events: [EventInput!]!) { a: record(events: []) { mark } b: record(events: $events) { mark } }';
  const response = await partner.send({ query: both, variables: { events: moves(40) } });
  const retryAfterSeconds = Number(response.headers.get('retry-after'));
  expect([response.status, retryAfterSeconds > 0 && retryAfterSeconds <= 60]).toEqual([429, true]);
  expect(await response.json()).toEqual({
    errors: [
      {
        message: `This request costs 5, and the API key has 4 left of its 10 a minute. Try again in ${retryAfterSeconds} s.`,
        extensions: { code: 'RATE_LIMITED', retryAfterSeconds },
      },
    ],
  });
  expect((await admin.ask('{ organisation { events } }')).organisation.events).toBe(0);
  expect(await partner.refusal(STOCKS, skus(11))).toMatch(/Ask for less at a time\.$/);
  expect((await partner.post(STOCKS, skus(4))).extensions.cost.remaining).toBe(0);
});

test('a budget holds across servers, including one that starts later', async () => {
  const partner = await server.withKey(['INVENTORY_READ'], { costPerMinute: 1_000_000 });
  const through = async () =>
    new Client((await closing(startTestServer({ database: server.database }))).url, partner.secret);
  const second = await through();
  let spent = 0;
  const hasHeard = async (client) => {
    spent += 1;
    return (await client.post(STOCKS, skus(1))).extensions.cost.remaining === 1_000_000 - spent;
  };
  await hasHeard(second);
  await partner.ask(STOCKS, skus(900));
  spent += 900;
  await eventually(() => hasHeard(second));
  expect((await (await through()).post(STOCKS, skus(1))).extensions.cost.remaining).toBeLessThan(
    1_000_000 - 900,
  );
});

test('a new minute restores the budget, less what servers together overspent', async () => {
  const meters = [1, 2].map(() => new Meter(1, 'shared', 10));
  const share = async () => {
    for (const meter of [...meters, ...meters]) await shareUsage(server.database, [meter]);
    return meters.map(({ remaining }) => remaining);
  };
  const spend = (meter, atSeconds, cost) => (meter.touch(1e12 + atSeconds * 1000), meter.charge(cost));

  for (const meter of meters) spend(meter, 0, 7);
  expect(await share()).toEqual([0, 0]);
  expect(() => spend(meters[0], 59, 1)).toThrow('Try again in 1 s.');
  spend(meters[0], 60, 1);
  expect(await share()).toEqual([5, 5]);
  spend(meters[1], 120, 2);
  expect(await share()).toEqual([8, 8]);
});
