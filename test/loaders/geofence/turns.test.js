import { setImmediate as nextTurn } from 'node:timers/promises';
import { Turns } from '../../../src/loaders/geofence/turns.js';

test('runs a bounded number at once, serves owners in rotation, and outlives a failure', async () => {
  const turns = new Turns(2);
  const started = [];
  let [running, most] = [0, 0];
  const task = (name) => async () => {
    started.push(name);
    most = Math.max(most, ++running);
    await nextTurn();
    running--;
    if (name === 'a1') throw new Error('failed');
  };
  const results = await Promise.allSettled(
    ['a1', 'a2', 'a3', 'a4', 'a5', 'b1'].map((name) => turns.take(name[0], task(name))),
  );
  expect(started).toEqual(['a1', 'a2', 'a3', 'b1', 'a4', 'a5']);
  expect([most, results.filter(({ status }) => status === 'rejected').length]).toEqual([2, 1]);
});
