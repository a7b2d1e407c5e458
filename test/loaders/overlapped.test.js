import { setTimeout as sleep } from 'node:timers/promises';
import { overlapped } from '../../src/loaders/overlapped.js';

test.each([1, 3])('results keep their order, with %i loaded ahead and no more', async (ahead) => {
  let begun = 0;
  const load = (ms) => (begun++, sleep(ms, ms));
  const seen = [];
  for await (const ms of overlapped([9, 1, 5, 2, 7, 3], load, ahead)) seen.push([ms, begun]);
  expect(seen).toEqual([9, 1, 5, 2, 7, 3].map((ms, nth) => [ms, Math.min(nth + 1 + ahead, 6)]));
});

test('a failure comes in its turn, after the results before it', async () => {
  const load = (name) => (name === 'slow' ? sleep(5, name) : Promise.reject(new Error(name)));
  const results = overlapped(['slow', 'first', 'second'], load, 3);
  expect((await results.next()).value).toBe('slow');
  await expect(results.next()).rejects.toThrow('first');
});
