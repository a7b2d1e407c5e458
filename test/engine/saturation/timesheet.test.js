import fc from 'fast-check';
import { spansOf } from '../../../src/engine/saturation/spans.js';
import { TIMESHEET } from '../../../src/engine/saturation/timesheet.js';
import { EARLIEST_MS, LATEST_MS } from '../../../src/engine/time/instant.js';
import { histories, PLACES } from './histories.js';
import { replay } from './slow-twin.js';

const { apply, empty, codec } = TIMESHEET;
const order = (order, at, end, role) => ({ kind: 'order', at, body: { order, end, role } });
const ordersOf = (state) =>
  state.orders.flatMap(spansOf).map(({ id, start, end, role }) => ({
    order: id,
    start,
    end: end === Infinity ? null : end,
    role,
  }));
const stored = (state) => codec.decode(codec.encode(state));
const bytesOf = (state) => Buffer.from(codec.encode(state)).toString('hex');

test('a snapshot plus later events equals a replay, and leaves earlier states as they were', () => {
  const runs = fc.array(fc.tuple(fc.constantFrom(1, 1, 3, 40, 150), fc.boolean()), {
    maxLength: 30,
    size: 'max',
  });
  fc.assert(
    fc.property(histories(PLACES[0], { ids: 250, maxLength: 400 }), runs, (facts, runs) => {
      let [state, taken] = [empty, 0];
      const earlier = [...runs, [Infinity, false]].map(([length, snapshot]) => {
        state = apply(snapshot ? stored(state) : state, facts.slice(taken, (taken += length)));
        return [state, taken];
      });
      expect(ordersOf(state)).toEqual(replay(facts).orders);
      for (const [then, count] of [earlier[0], earlier[earlier.length >> 1], earlier.at(-1)]) {
        expect(bytesOf(then)).toBe(bytesOf(apply(empty, facts.slice(0, count))));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ['an end that arrives before its start event holds', [order('a', 5, 9), order('a', 1)], [5, 9]],
  ['the last recorded end holds', [order('a', 5, 9), order('a', 2, 3)], [2, 3]],
  ['with no end, the last recorded holds', [order('a', 5), order('a', 1)], [1, null]],
])('%s, in one run or two', (_, [first, second], [start, end]) => {
  for (const state of [apply(empty, [first, second]), apply(stored(apply(empty, [first])), [second])]) {
    expect(ordersOf(state)).toEqual([{ order: 'a', start, end, role: null }]);
  }
});

test('orders that start together lie in one order across blocks, however they arrive', () => {
  const facts = Array.from({ length: 200 }, (_, index) => order(`o${(index * 77) % 200}`, 0, 1));
  expect(bytesOf(facts.reduce((state, fact) => apply(state, [fact]), empty))).toBe(
    bytesOf(apply(empty, facts)),
  );
});

test('a write shares every block that it does not touch', () => {
  const history = Array.from({ length: 6400 }, (_, index) => order(`o${index}`, index, index + 1));
  const before = stored(apply(empty, history));
  const after = apply(before, [order('o5', 9000, 9001)]);
  expect(after.orders.filter((block) => !before.orders.includes(block))).toHaveLength(3);
});

test('a snapshot keeps extreme times, many roles and a byte-order mark in an id', () => {
  const facts = [
    order('\uFEFFa', EARLIEST_MS, LATEST_MS),
    ...Array.from({ length: 300 }, (_, index) => order(`o${index}`, index, index + 2 ** 32 - 1, `r${index}`)),
  ];
  expect(ordersOf(stored(apply(empty, facts)))).toEqual(replay(facts).orders);
});
