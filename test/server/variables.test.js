import fc from 'fast-check';
import { getVariableValues, parse } from 'graphql';
import { schema } from '../../src/resolvers/schema.js';
import { variableReader } from '../../src/server/operations/variables.js';

const document = parse(`query (
  $events: [EventInput!], $rules: ResolutionRules, $where: [DimensionFilter!] = { dim: DAY }, $first: Int! = 3, $__proto__: ID
) { record(events: $events) }`);
const [definition] = document.definitions;
const read = variableReader(document, definition);
const AT = '2026-01-01T00:00:00Z';

const junk = fc.constantFrom(null, 1, 1.5, 2 ** 31, '', 'DAY', AT, true, [], [null], {}, { other: 1 });
const mostly = (good) => fc.oneof({ arbitrary: good, weight: 12 }, junk);
const objectOf = (fields, requiredKeys = []) =>
  mostly(
    fc.record(Object.fromEntries(Object.entries(fields).map(([name, good]) => [name, mostly(good)])), {
      requiredKeys,
    }),
  );
const listOf = (item) => fc.oneof(item, fc.array(mostly(item), { maxLength: 2 }));

test('variables are coerced, or refused, exactly as graphql-js does it', () => {
  const stockMove = objectOf(
    { sku: fc.nat(), at: fc.constant(AT), quantity: fc.integer(), to: fc.string() },
    ['sku', 'at'],
  );
  const location = objectOf({ location: fc.string(), latitude: fc.nat(), longitude: fc.nat(), fence: junk }, [
    'location',
    'latitude',
    'longitude',
  ]);
  const variables = fc.record(
    {
      events: listOf(objectOf({ id: fc.string(), stockMove, location }, ['id'])),
      rules: objectOf({ maxTransfers: fc.nat(), durationBinsSeconds: listOf(fc.nat()) }),
      where: listOf(objectOf({ dim: fc.constant('REGION'), in: listOf(fc.string()) }, ['dim'])),
      first: mostly(fc.nat()),
      ['__proto__']: mostly(fc.string()),
    },
    { requiredKeys: [] },
  );
  const outcomes = { coerced: 0, refused: 0 };
  const plain = (value) => JSON.parse(JSON.stringify(Object.entries(value)));
  fc.assert(
    fc.property(variables, (given) => {
      const { coerced } = getVariableValues(schema, definition.variableDefinitions, given);
      outcomes[coerced ? 'coerced' : 'refused'] += 1;
      if (coerced) expect(plain(read(given))).toEqual(plain(coerced));
      else
        expect(() => read(given)).toThrow(
          expect.objectContaining({ extensions: expect.objectContaining({ code: 'BAD_USER_INPUT' }) }),
        );
    }),
    { seed: 11, numRuns: 1500 },
  );
  expect(Math.min(outcomes.coerced, outcomes.refused)).toBeGreaterThan(300);
});

const deep = JSON.parse('['.repeat(50_000) + ']'.repeat(50_000));

test.each([
  ['a million faults', Array(1e6).fill(null), 'events[0]: it is null; give a value of type EventInput!.'],
  [
    'an unknown field',
    [{ id: 1, stockMove: { qty: 1 } }],
    /^events\[0\]\.stockMove\.qty: StockMoveInput has no such field; it has sku, /,
  ],
  [
    'deep JSON',
    [{ id: 1, location: { fence: deep } }],
    'events[0].location.fence: it is nested more than 32 levels deep.',
  ],
  ['a deep instant', [{ id: 1, ping: { at: deep } }], 'events[0].ping.at: it is nested too deeply.'],
])('the first fault of %s is named', (_, events, message) => {
  expect(() => read({ events })).toThrow(message);
});
