import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startTestServer } from '../support/server.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const liveBytes = () => (collect(), process.memoryUsage().heapUsed);

let server;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const at = '2026-01-01T00:00:00Z';
const read = (sku, padding) => server.ask(`{ inventory(sku: ${sku}) { available } }${padding}`);

test.each([
  ['a string literal', 40, 500_000, (nth, padding) => read(`"a-rather-long-sku-${nth}"`, padding)],
  ['a number literal', 40, 500_000, (nth, padding) => read(10 ** 14 + nth, padding)],
  ["a template's literal", 1000, 19_000, (nth, padding) => read(`"another-long-sku-${nth}"`, padding)],
  [
    'an event written as a literal',
    40,
    500_000,
    (nth, padding) => {
      const event = `{ id: "a-rather-long-id-${nth}", stockMove: { sku: "tea", at: "${at}", quantity: 1 } }`;
      return server.ask(`mutation { record(events: [${event}]) { recorded } }${padding}`);
    },
  ],
  [
    'a state with space around it',
    40,
    500_000,
    (nth, padding) =>
      server.record({
        stockCount: { sku: 'tea', at, quantity: 1, state: `awaiting-return-${nth}${padding}` },
      }),
  ],
])('%s does not keep its whole request in memory', async (_, requests, length, send) => {
  const padding = ' '.repeat(length);
  for (const nth of [-1, -2, -3]) await send(nth, padding);
  const before = liveBytes();
  for (let nth = 0; nth < requests; nth++) await send(nth, padding);
  expect(liveBytes() - before).toBeLessThan((requests * length) / 2);
});
