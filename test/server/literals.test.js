import fc from 'fast-check';
import { mangled } from '../support/fuzz.js';
import { startTestServer } from '../support/server.js';
import { openSocket } from '../support/socket.js';

let server;
let socket;
beforeAll(async () => {
  server = await startTestServer();
  await server.record(
    ['tea', '7', 'é'].map((sku) => ({
      stockMove: { sku, at: '2026-01-01T00:00:00Z', quantity: sku.length },
    })),
  );
  socket = await openSocket(server);
});
afterAll(async () => {
  await socket.close();
  await server.close();
});

const hasTemplate = (query) => server.services.apollo.known.findAlike(query) !== undefined;

/** Whether a third query of the same shape would run compiled, once two have been accepted. */
async function isLifted(query) {
  for (const nth of [1, 2]) await server.ask(query(nth));
  return hasTemplate(query(3));
}

test('queries that differ only in their literals share one operation', async () => {
  expect(
    await isLifted((n) => `{ inventory(sku: "s${n}", at: "2026-01-0${n}T00:00:00Z") { available } }`),
  ).toBe(true);
  expect(await isLifted((n) => `{ geofencesAt(latitude: -${n}.5, longitude: ${n}) { location } }`)).toBe(
    true,
  );
  expect(
    await isLifted((n) => `{ ...F } fragment F on Query { inventories(skus: ["a", ${n}]) { sku } }`),
  ).toBe(true);
});

test.each([
  ['a comment', (n) => `{ viewer { id } } # "${n}"`],
  ['a block string', (n) => `{ inventory(sku: """${n}""") { sku } }`],
  ['a default', (n) => `query ($s: ID = "${n}") { inventory(sku: $s) { sku } }`],
  [
    'fields that merge only while they agree',
    (n) => `{ inventory(sku: "${n}") { sku } inventory(sku: "${n}") { at } }`,
  ],
  [
    'JSON',
    (n) =>
      `mutation { record(events: { id: "${n}", location: { location: "a", latitude: 0, longitude: 0, fence: { type: "Polygon", coordinates: [[[0, 0], [${n}, 0], [1, 1], [0, 0]]] } } }) { mark } }`,
  ],
])('a literal in %s is left where it is', async (_, query) => {
  expect(await isLifted(query)).toBe(false);
});

test('whatever the literals, the answer is the one that the query as written gets', async () => {
  const text = fc.constantFrom(
    '"tea"',
    '"é"',
    '""',
    '"a b, c"',
    '"😀"',
    '"\\u0074ea"',
    '"a\\"b"',
    '"\0"',
    '"#"',
    '"0.0"',
    '"""tea"""',
  );
  const number = fc.constantFrom(
    '7',
    '0',
    '-0',
    '-1',
    '07',
    '1.0',
    '2.50',
    '1e1',
    '1e-1',
    '1001',
    '4294967296',
    '12345678901234567891',
  );
  const instant = fc.constantFrom(
    '"2026-01-02T00:00:00Z"',
    '"2025-01-02T00:00:00+01:00"',
    '"2026-02-30T00:00:00Z"',
  );
  const any = fc.oneof({ arbitrary: text, weight: 3 }, number);
  const shapes = [
    (a, b, at) =>
      `{ a: inventory(sku: ${a}, at: ${at}) { sku available } b: item(sku: ${b}, item: "i") { sku }\n c: item(sku: ${a}, item: ${b}) { sku } }`,
    (a, b, _, n) =>
      `{ inventories(skus: [${a} ${b}]) { sku available } keys(subject: SKU, first: ${n}) { nodes } }`,
    (a, b) => `{ inventories(skus: [${a}${b}]) { sku } }`,
    (a, _, __, n) =>
      `{ geofence(location: ${a}, settings: { epsMeters: ${n}, minPoints: ${n} }) { settings } }`,
  ];
  const query = fc
    .tuple(fc.constantFrom(...shapes), any, any, instant, number)
    .map(([shape, ...literals]) => shape(...literals));
  const steady = ({ data, errors, extensions }) => JSON.stringify([data, errors, extensions?.cost]);
  let lifted = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof({ arbitrary: query, weight: 4 }, mangled(query)), async (source) => {
      if (hasTemplate(source) && !server.services.apollo.known.find(source)) lifted += 1;
      // A socket uses no templates.
      expect(steady(await server.post(source))).toBe(steady(await socket.post(source)));
    }),
    { seed: 7, numRuns: 400 },
  );
  expect(lifted).toBeGreaterThan(30);
});
