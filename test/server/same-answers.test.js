import { getIntrospectionQuery } from 'graphql';
import { startTestServer } from '../support/server.js';
import { openSocket } from '../support/socket.js';

const AT = '2026-01-01T00:00:00Z';
const RECORD = 'mutation ($events: [EventInput!]!) { record(events: $events) { recorded duplicates } }';
const move = (id, sku, quantity, at = AT) => ({ id, stockMove: { sku, at, quantity } });
const fence = '{ type: "Polygon", coordinates: [[[$x, 0], [1, 0], [1, 1], [$x, 0]]] }';

let server;
let client;
let socket;
const EVENTS = [move('1', 'tea', 5), move('2', 'huge', 2 ** 53 - 1), move('3', 'huge', 2 ** 53 - 1)];
beforeAll(async () => {
  server = await startTestServer({ limits: { keys: 3, events: 3, cost: 500 } });
  await server.record(EVENTS);
  await server.ask(
    `mutation ($x: Float!) { record(events: { id: "yard", location: { location: "yard", latitude: 0, longitude: 0, fence: ${fence} } }) { mark } }`,
    { x: 0 },
  );
  client = await server.withKey(['INVENTORY_READ', 'INVENTORY_WRITE', 'GEOFENCE_WRITE']);
  socket = await openSocket(client);
});
afterAll(async () => {
  await socket.close();
  await server.close();
});

/** Each case: a query, its variables, and its first error, or a part of its data. */
const CASES = [
  [
    'query ($sku: ID!) { inventory(sku: $sku) { sku available states { state } } }',
    { sku: 'tea' },
    { inventory: { available: 5 } },
  ],
  [
    'query ($no: Boolean!) { inventory(sku: "tea") { ...F known @skip(if: $no) } } fragment F on Inventory { __typename n: available }',
    { no: true },
    { inventory: { n: 5 } },
  ],
  ['{ __proto__: inventory(sku: "tea") { constructor: available } }', {}, {}],
  [getIntrospectionQuery(), {}, { __schema: { queryType: { name: 'Query' } } }],
  [RECORD, { events: [EVENTS[0]] }, { record: { duplicates: 1 } }],
  [
    `mutation ($x: Float!) { record(events: [{ id: "yard", location: { location: "yard", latitude: 0, longitude: 0, fence: ${fence} } }]) { duplicates } }`,
    { x: 0 },
    { record: { duplicates: 1 } },
  ],
  ['{ inventory(sku: "tea") { available ', {}, /^GRAPHQL_PARSE_FAILED: Syntax Error/],
  ['{ inventory(sku: "tea") { price } }', {}, /^GRAPHQL_VALIDATION_FAILED: Cannot query field "price"/],
  ['query A { __typename } query B { __typename }', {}, /^OPERATION_RESOLUTION_FAILURE/],
  [
    '{ inventory(sku: "tea", at: "2026-02-30T00:00:00Z") { available } }',
    {},
    /^BAD_USER_INPUT: at: "2026-02-30T00:00:00Z" is not a date/,
  ],
  [
    'query ($t: Instant) { inventory(sku: "tea", at: $t) { sku } }',
    { t: '2026-01-01T00:00' },
    /^BAD_USER_INPUT: at: "2026-01-01T00:00" has no offset/,
  ],
  ['query ($s: ID!) { inventory(sku: $s) { sku } }', {}, /^BAD_USER_INPUT: sku: the variable \$s is missing/],
  [
    'query ($s: ID = "tea") { inventory(sku: $s) { sku } }',
    { s: null },
    /^BAD_USER_INPUT: Argument "sku" of non-null type/,
  ],
  [
    'query ($s: ID = "tea") { inventories(skus: [$s]) { sku } }',
    { s: null },
    /^BAD_USER_INPUT: Argument "skus" has invalid value/,
  ],
  [
    'query ($no: Boolean = true) { viewer @skip(if: $no) { id } }',
    { no: null },
    /^BAD_USER_INPUT: Argument "if"/,
  ],
  [
    RECORD,
    { events: [EVENTS[0], move('x', 'tea', 1, 'noon')] },
    /^BAD_USER_INPUT: events\[1\]\.stockMove\.at: "noon" is not an instant/,
  ],
  [
    RECORD,
    { events: [{ id: 'x', stockMove: { sku: 'tea', at: AT } }] },
    /^BAD_USER_INPUT: events\[0\]\.stockMove\.quantity: it is missing/,
  ],
  [
    `mutation { record(events: [{ id: "x", stockMove: { sku: "tea", at: "${AT}", quantity: 1.5 } }]) { mark } }`,
    {},
    /^BAD_USER_INPUT: events\[0\]\.stockMove\.quantity: 1.5 is not a whole number/,
  ],
  [RECORD, { events: [move('1', 'tea', 6)] }, /^ID_CONFLICT: The id "1"/],
  [RECORD, { events: [...EVENTS, EVENTS[0]] }, /^LIMIT_EXCEEDED: events: it lists 4 events/],
  [
    'query ($skus: [ID!]!) { inventories(skus: $skus) { sku } }',
    { skus: ['a', 'b', 'c', 'd'] },
    /^LIMIT_EXCEEDED: skus: it lists 4 values/,
  ],
  [
    'query ($in: Boolean) { catalogue(inStock: $in) { nodes { sku } } }',
    { in: true },
    /^LIMIT_EXCEEDED: The request costs \d+; the limit is 500/,
  ],
  ['{ inventory(sku: "huge") { available } }', {}, /^LIMIT_EXCEEDED: A total is too large/],
  [
    '{ a: case(id: "1") { id } b: shipment(id: "1") { id } inventory(sku: "tea") { sku } }',
    {},
    /^FORBIDDEN: case needs/,
  ],
  ['{ a: case(id: "1") { id } inventory(sku: "") { sku } apiKeys { id } }', {}, /^FORBIDDEN: case needs/],
  [
    'mutation { a: revokeApiKey(id: "1") { id } b: revokeApiKey(id: "2") { id } }',
    {},
    /^FORBIDDEN: revokeApiKey needs/,
  ],
];

/** What is left once the clock and the running budget are taken out. */
const steady = ({ data, errors, extensions }) =>
  JSON.stringify({
    data,
    errors,
    log: extensions?.mark.replace(/_[^_]+$/, ''),
    cost: extensions?.cost.requested,
  });

test.each(CASES)(
  'Apollo, the compiled path and WebSocket agree on case %#',
  async (query, variables, expected) => {
    const first = await client.post(query, variables);
    const compiled = await client.post(query, variables);
    expect([compiled.status, steady(compiled)]).toEqual([first.status, steady(first)]);
    expect(steady(await socket.post(query, variables))).toBe(steady(first));
    // With other text, it is new to the server when it comes over the socket.
    if (!/PARSE/.test(expected.source))
      expect(steady(await socket.post(`${query} `, variables))).toBe(steady(first));

    const [error] = first.errors ?? [];
    if (expected instanceof RegExp) expect(`${error.extensions.code}: ${error.message}`).toMatch(expected);
    else expect([error, first.data]).toMatchObject([undefined, expected]);
  },
);

test('a bad event is named by index and field, whoever finds it', async () => {
  for (const bad of [move('x', 'tea', 1, 'noon'), move('x', 'tea', 1, null)]) {
    const { errors } = await client.post(RECORD, { events: [EVENTS[0], bad] });
    expect(errors[0].extensions).toEqual({ code: 'BAD_USER_INPUT', index: 1, field: 'at' });
  }
  const { errors } = await client.post(RECORD, { events: [move('x', '', 1)] });
  expect(errors[0].extensions).toEqual({ code: 'BAD_USER_INPUT', index: 0, field: 'sku' });
});
