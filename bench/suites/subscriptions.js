import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { formatInstant } from '../../dist/engine/time/instant.js';
import { RECORD, stockEvents } from '../data/stock.js';
import { ADMIN_KEY } from '../harness/client.js';
import { load, percentile, timed } from '../harness/load.js';

const [SUBSCRIBERS, SKUS, SKUS_EACH, EVENTS_PER_SECOND] = [1000, 500, 5, 500];

export default async function (bench) {
  const data = await bench.scratch();
  const [writing, watching] = [await bench.serve(data), await bench.serve(data)];
  function subscribe(query, variables, next) {
    const client = createClient({
      url: `${watching.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${ADMIN_KEY}` },
    });
    const error = (cause) => {
      throw new Error('A subscription failed.', { cause });
    };
    client.subscribe({ query, variables }, { next: ({ data }) => next(data), error, complete() {} });
    return () => client.dispose();
  }

  // Each event adds one to its SKU, so a value tells which event it shows.
  const sentMs = Array.from({ length: SKUS }, () => [0]);
  const delays = [];
  let [firstValues, expected, serial] = [0, 0, 0];
  const query = 'subscription ($skus: [ID!]!) { inventoryChanged(skus: $skus) { sku available } }';
  const closers = Array.from({ length: SUBSCRIBERS }, (_, nth) => {
    const skus = Array.from({ length: SKUS_EACH }, (_, each) => String((nth * SKUS_EACH + each) % SKUS));
    return subscribe(query, { skus }, ({ inventoryChanged: { sku, available } }) => {
      if (available === 0) firstValues++;
      else delays.push(performance.now() - sentMs[sku][available]);
    });
  });
  while (firstValues < SUBSCRIBERS * SKUS_EACH) await sleep(50);

  function write() {
    const sku = (serial * 7) % SKUS;
    sentMs[sku].push(performance.now());
    expected += (SUBSCRIBERS * SKUS_EACH) / SKUS;
    const stockMove = { sku: String(sku), at: formatInstant(Date.now()), quantity: 1 };
    return { query: RECORD, variables: { events: [{ id: String(serial++), stockMove }] } };
  }
  await load(writing, write, { seconds: 2 * bench.options.seconds, perSecond: EVENTS_PER_SECOND });
  for (let waited = 0; delays.length < expected && waited < 100; waited++) await sleep(50);
  if (delays.length !== expected) throw new Error(`${delays.length} of ${expected} values were delivered.`);
  await Promise.all(closers.map((close) => close()));
  bench.figure({
    work: '`inventoryChanged`, 1,000 subscribers, 500 events a second through another server: p99 from send to delivery',
    value: percentile(delays, 0.99),
    unit: 'ms',
    atMost: 250,
  });

  const after = (await watching.ask('{ organisation { mark } }')).organisation.mark;
  const backlog = bench.scaled(200_000);
  await data.record(stockEvents(backlog, SKUS));
  const replay = 'subscription ($after: Mark) { eventRecorded(after: $after) { mark kind body } }';
  const { ms } = await timed(
    () =>
      new Promise((done) => {
        let left = backlog;
        const close = subscribe(replay, { after }, () => --left === 0 && done(close()));
      }),
  );
  bench.figure({
    work: '`eventRecorded`, catching up from a mark',
    value: (backlog * 1000) / ms,
    unit: 'events/s',
  });
}
