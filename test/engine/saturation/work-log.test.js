import { spansOf } from '../../../src/engine/saturation/spans.js';
import { timesheetAt, WORK_LOG } from '../../../src/engine/saturation/work-log.js';

const { apply, empty, codec, windows } = WORK_LOG;
const FACTS = [
  { position: 1, kind: 'order', at: 10, body: { order: 'a', role: '' } },
  { position: 2, kind: 'shift', at: 0, body: { end: 50, role: 'a' } },
  { position: 3, kind: 'order', at: 10, body: { order: 'a', end: 20 } },
  { position: 4, kind: 'order', at: 900, body: { order: 'a', end: 950, role: 'driver' } },
];
const VOID = { position: 5, kind: 'void', at: 900, voids: 4 };
const log = codec.decode(codec.encode(windows.withdraw(apply(empty, FACTS), [VOID])));

test.each([
  ['nothing is known', 0, []],
  ['the order is open', 1, [{ id: 'a', start: 10, end: Infinity, role: '' }]],
  ['it has ended', 3, [{ id: 'a', start: 10, end: 20, role: null }]],
  ['a correction has moved it out of the window', 4, [{ id: 'a', start: 900, end: 950, role: 'driver' }]],
  ['the correction is void', 5, [{ id: 'a', start: 10, end: 20, role: null }]],
])('one state answers for the mark at which %s', (_, position, orders) => {
  expect(timesheetAt(log, position, { start: 0, end: 100 }).orders.flatMap(spansOf)).toEqual(orders);
});

test.each([0, 2, 4])('rewinding to position %i forgets later events and voids', (position) => {
  expect(codec.encode(windows.rewind(log, position))).toEqual(
    codec.encode(apply(empty, FACTS.slice(0, position))),
  );
});
