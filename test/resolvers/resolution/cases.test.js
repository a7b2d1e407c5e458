import { useWorlds } from '../../support/world.js';
import { described, RESOLVED, said } from './questions.js';

const newWorld = useWorlds();
const RANGE = 'range: { from: "2024-05-06", to: "2024-05-07" }';
const PAGE = `query ($after: String, $where: [DimensionFilter!]) {
  cases(${RANGE}, first: 2, after: $after, where: $where) { nodes { id } totalCount pageInfo { hasNextPage endCursor } }
}`;
const ids = ({ cases }) => cases.nodes.map(({ id }) => id);

test("pages run by start and then id, and stay on the first page's mark", async () => {
  const world = await newWorld();
  await world.record(said('c', '09:00', 'ROBOT'), said('z', '08:00', 'ROBOT'), said('b b', '09:00', 'ROBOT'));
  const first = await world.ask(PAGE);
  await world.record(said('c', '07:00', 'HUMAN'), said('d', '10:00', 'ROBOT'));
  await world.build();
  const second = await world.another().ask(PAGE, { after: first.cases.pageInfo.endCursor });
  expect([ids(first), ids(second)]).toEqual([['z', 'b b'], ['c']]);
  expect([first, second].map(({ cases }) => [cases.totalCount, cases.pageInfo.hasNextPage])).toEqual([
    [3, true],
    [3, false],
  ]);
});

test("a group's key, null included, selects its cases", async () => {
  const world = await newWorld();
  await world.record(
    described('CUSTOMER', 'ann', 'region', 'north'),
    said('joined', '09:00', 'ROBOT', { customer: 'ann' }),
    said('given', '09:00', 'ROBOT', { customer: 'ann', region: 'south' }),
    said('none', '10:00', 'ROBOT'),
  );
  const where = async (...filters) => ids(await world.ask(PAGE, { where: filters }));
  expect(await where({ dim: 'REGION', in: ['north', null] })).toEqual(['joined', 'none']);
  expect(
    await where({ dim: 'REGION', notIn: ['north'] }, { dim: 'HOUR', in: ['2024-05-06T09:00+00:00'] }),
  ).toEqual(['given']);
});

test('messages come in time order with their text, and a void hides one only from later marks', async () => {
  const world = await newWorld();
  const text = 'long '.repeat(500);
  const mark = await world.record(
    { id: 'second', ...said('c', '09:01', 'ROBOT', { ...RESOLVED, text }) },
    { id: 'first', ...said('c', '09:00', 'HUMAN') },
  );
  await world.record({ void: { event: 'first' } });
  const answer = await world.ask(`{
    case(id: "c", knownAt: "${mark}") { messages { id voided } }
    cases(${RANGE}) { nodes { status messages { id body } } }
  }`);
  expect(answer.case.messages).toEqual([
    { id: 'first', voided: false },
    { id: 'second', voided: false },
  ]);
  expect(answer.cases.nodes).toMatchObject([
    { status: 'RESOLVED', messages: [{ id: 'second', body: { text } }] },
  ]);
});

test('more messages than an answer may hold are refused', async () => {
  const world = await newWorld({ limits: { buckets: 1 } });
  await world.record(said('c', '09:00', 'ROBOT'), said('c', '09:01', 'ROBOT'));
  expect(await world.refusal('{ case(id: "c") { messages { id } } }')).toBe(
    'LIMIT_EXCEEDED: case "c" has 2 messages, so page through its events; the limit is 1.',
  );
});

test('a cursor of another list is refused', async () => {
  const world = await newWorld();
  await world.record(said('c', '09:00', 'ROBOT'));
  const { keys } = await world.ask('{ keys(subject: CASE) { pageInfo { endCursor } } }');
  expect(await world.refusal(PAGE, { after: keys.pageInfo.endCursor })).toMatch(
    /^BAD_USER_INPUT: after: .* cursor/,
  );
});

test('cases need RESOLUTION_READ, and their messages EVENTS_READ too', async () => {
  const world = await newWorld();
  await world.record(said('c', '09:00', 'ROBOT'));
  const outsider = world.another({ scopes: ['INVENTORY_READ', 'EVENTS_READ'] });
  for (const field of [
    'case(id: "c") { id }',
    `cases(${RANGE}) { totalCount }`,
    `resolutionRate(${RANGE}) { total { cases } }`,
  ]) {
    expect(await outsider.refusal(`{ ${field} }`)).toMatch(/^FORBIDDEN: .* RESOLUTION_READ\.$/);
  }
  const reader = world.another({ scopes: ['RESOLUTION_READ'] });
  expect(await reader.ask('{ case(id: "c") { id } }')).toEqual({ case: { id: 'c' } });
  expect(await reader.refusal('{ case(id: "c") { messages { id } } }')).toBe(
    'FORBIDDEN: messages needs an API key with the scope EVENTS_READ.',
  );
});
