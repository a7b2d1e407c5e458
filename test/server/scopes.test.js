import {
  getNamedType,
  isInputObjectType,
  isObjectType,
  isSpecifiedScalarType,
  validateSchema,
} from 'graphql';
import { SCOPES } from '../../src/engine/log/scopes.js';
import { schema } from '../../src/resolvers/schema.js';
import { startTestServer } from '../support/server.js';
import { openSocket } from '../support/socket.js';

const AT = '"2026-01-01T00:00:00Z"';
const RANGE = 'range: { from: "2026-01-01", to: "2026-01-02" }';
const DATE = 'date: "2026-01-01"';

/** Every root field, with arguments and the scopes that they need. A new field fails a test until it is here. */
const FIELDS = [
  ['organisation', '', []],
  ['viewer', '', []],
  ['apiKeys', '', ['ADMIN']],
  ['createApiKey', 'name: "a", scopes: [EXPORT]', ['ADMIN']],
  ['revokeApiKey', 'id: "a"', ['ADMIN']],
  ['updateOrganisation', '', ['ADMIN']],
  ['inventory', 'sku: "a"', ['INVENTORY_READ']],
  ['inventories', 'skus: ["a"]', ['INVENTORY_READ']],
  ['catalogue', '', ['INVENTORY_READ']],
  ['inventoryChange', `sku: "a", from: ${AT}, to: ${AT}`, ['INVENTORY_READ']],
  ['inventoryHistory', `sku: "a", ${RANGE}`, ['INVENTORY_READ']],
  ['item', 'sku: "a", item: "a"', ['INVENTORY_READ']],
  ['inventoryChanged', 'skus: ["a"]', ['INVENTORY_READ']],
  ['saturation', `shopper: "a", ${DATE}`, ['SATURATION_READ']],
  ['saturations', DATE, ['SATURATION_READ']],
  ['fleetSaturation', RANGE, ['SATURATION_READ']],
  ['resolutionRate', RANGE, ['RESOLUTION_READ']],
  ['case', 'id: "a"', ['RESOLUTION_READ']],
  ['cases', RANGE, ['RESOLUTION_READ']],
  ['geofence', 'location: "a"', ['GEOFENCE_READ']],
  ['geofencesAt', 'latitude: 0, longitude: 0', ['GEOFENCE_READ']],
  ['shipment', 'id: "a"', ['GEOFENCE_READ']],
  ['geofenceEvaluation', RANGE, ['GEOFENCE_READ']],
  ['keys', 'subject: SHOPPER', ['SATURATION_READ']],
  ['keys', 'subject: CUSTOMER', ['RESOLUTION_READ']],
  ['events', 'subject: SHIPMENT', ['EVENTS_READ', 'GEOFENCE_READ']],
  ['eventRecorded', 'subject: CASE, after: "2020-01-01T00:00:00Z"', ['EVENTS_READ', 'RESOLUTION_READ']],
  ['record', `events: { id: "1", stockMove: { sku: "a", at: ${AT}, quantity: 1 } }`, ['INVENTORY_WRITE']],
  [
    'record',
    'events: { id: "2", describe: { subject: SHOPPER, key: "a", attributes: [{ name: "a" }] } }',
    ['SATURATION_WRITE'],
  ],
  ['record', `events: { id: "3", message: { case: "a", at: ${AT}, handler: ROBOT } }`, ['RESOLUTION_WRITE']],
  ['record', 'events: { id: "4", stop: { shipment: "a", location: "a", sequence: 1 } }', ['GEOFENCE_WRITE']],
  ['requestExport', 'input: { report: INVENTORY }', ['EXPORT', 'INVENTORY_READ']],
  ['requestExport', `input: { report: CASES, ${RANGE} }`, ['EXPORT', 'RESOLUTION_READ']],
  ['requestExport', 'input: { report: EVENTS }', ['EXPORT', 'EVENTS_READ']],
  ['export', 'id: "a"', ['EXPORT']],
  ['exports', '', ['EXPORT']],
  ['cancelExport', 'id: "a"', ['EXPORT']],
];

const roots = ['query', 'mutation', 'subscription'].map((type) => [
  type,
  schema.getRootType(type).getFields(),
]);
const ownTypes = Object.values(schema.getTypeMap()).filter(
  (type) => !type.name.startsWith('__') && !isSpecifiedScalarType(type),
);
const isRoot = (type) => roots.some(([name]) => schema.getRootType(name) === type);

describe('the schema', () => {
  test('is valid', () => expect(validateSchema(schema)).toEqual([]));

  test('describes every type, field and argument', () => {
    const parts = ownTypes.flatMap((type) => {
      const fields = isObjectType(type) || isInputObjectType(type) ? Object.values(type.getFields()) : [];
      const within = fields.flatMap((field) => [field, ...(field.args ?? [])]);
      return [type, ...within].map((part) => [`${type.name} ${part.name}`, part.description]);
    });
    expect(parts.filter(([, description]) => !description).map(([name]) => name)).toEqual([]);
  });

  test('has no root field whose scopes are not tested below', () => {
    expect(new Set(roots.flatMap(([, fields]) => Object.keys(fields)))).toEqual(
      new Set(FIELDS.map(([name]) => name)),
    );
  });

  test('asks for EVENTS_READ wherever raw events lie within another answer', () => {
    const fields = ownTypes
      .filter((type) => isObjectType(type) && !isRoot(type) && type.name !== 'EventPage')
      .flatMap((type) => Object.values(type.getFields()));
    const raw = fields.filter(({ type }) =>
      ['Event', 'EventPage', 'SamplePing'].includes(getNamedType(type).name),
    );
    expect(raw.length).toBeGreaterThan(1);
    for (const { extensions } of raw) expect(extensions.terms.scopes).toContain('EVENTS_READ');
  });
});

describe('a field', () => {
  let server;
  const keys = new Map();
  beforeAll(async () => {
    server = await startTestServer();
    await server.record({ message: { case: 'a', at: '2026-01-01T00:00:00Z', handler: 'ROBOT' } });
  });
  afterAll(() => server.close());

  async function isForbidden(scopes, name, given) {
    if (!keys.has(String(scopes))) keys.set(String(scopes), await server.withKey(scopes));
    const [type] = roots.find(([, fields]) => name in fields);
    const socket = await openSocket(keys.get(String(scopes)));
    socket.start(`${type} { ${name}${given && `(${given})`} { __typename } }`);
    const { payload } = await socket.next();
    await socket.close();
    const codes = (payload.errors ?? (Array.isArray(payload) ? payload : [])).map(
      ({ extensions }) => extensions.code,
    );
    expect(codes).not.toContain('GRAPHQL_VALIDATION_FAILED');
    return codes.includes('FORBIDDEN');
  }

  test.each(FIELDS)('%s(%s) needs %j', async (name, given, needed) => {
    const allBut = (scope) => SCOPES.filter((each) => each !== scope && each !== 'ADMIN');
    for (const scope of needed) expect(await isForbidden(allBut(scope), name, given)).toBe(true);
    // Raw events of every domain need the read scope of at least one.
    const enough = given.includes('EVENTS') ? [...needed, 'INVENTORY_READ'] : needed;
    expect(await isForbidden(enough.length > 0 ? enough : ['EXPORT'], name, given)).toBe(false);
  });

  test('within an answer is refused without its own scope', async () => {
    const reader = await server.withKey(['RESOLUTION_READ']);
    expect(await reader.refusal('{ case(id: "a") { messages { id } } }')).toBe(
      'FORBIDDEN: messages needs an API key with the scope EVENTS_READ.',
    );
  });
});
