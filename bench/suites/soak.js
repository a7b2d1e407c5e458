import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { Random } from '../../dist/engine/random.js';
import { MixedBusiness } from '../data/mixed.js';
import { RECORD } from '../data/stock.js';
import { ADMIN_KEY } from '../harness/client.js';
import { load, median } from '../harness/load.js';

export const onlyWhenNamed = true;

const READS_PER_SECOND = 1000;
const WRITES_PER_SECOND = 200;
const EXPORT_EVERY_MS = 10_000;
/** Small enough to be full early on, so that whatever grows after that is a leak. */
const CACHE_MB = 32;
const authorization = `Bearer ${ADMIN_KEY}`;

/** Reads, writes, exports and subscribers that come and go, all at once. The first error fails the suite. */
export default async function (bench) {
  const business = new MixedBusiness(new Random(1));
  const data = await bench.scratch();
  await data.record(business.history(bench.scaled(500_000)));
  await data.build();
  await data.settle();
  const server = await bench.serve(data, ['--cache-mb', String(CACHE_MB)]);

  const seconds = bench.options.minutes * 60;
  const write = () => ({ query: RECORD, variables: { events: business.happening() } });
  const ended = new AbortController();
  const until = new Promise((resolve) => (ended.signal.onabort = resolve));
  const every = async (ms, work) => {
    const results = [];
    while (await sleep(ms, true, { signal: ended.signal }).catch(() => false)) results.push(await work());
    return results;
  };
  const parts = [
    load(server, () => business.question(), { seconds, until, perSecond: READS_PER_SECOND }),
    load(server, write, { seconds: Infinity, until, perSecond: WRITES_PER_SECOND, connections: 16 }),
    every(EXPORT_EVERY_MS, () => exportOneDay(server, business)),
    every(1000, () => subscribeBriefly(server)),
    every(1000, server.residentMegabytes),
  ];
  const [reads, writes, exports, subscriptions, megabytes] = await Promise.all(
    parts.map((part) => part.finally(() => ended.abort())),
  );
  await bench.command(data, 'verify');

  const quarter = (nth) =>
    median(megabytes.slice(((nth - 1) * megabytes.length) / 4, (nth * megabytes.length) / 4));
  const requests = reads.latencies.length + writes.latencies.length;
  for (const [work, value, unit, atMost] of [
    [`${bench.options.minutes} minutes with no error`, requests, 'requests'],
    ['exports downloaded', exports.length],
    ['subscribers served', subscriptions.length],
    ['read p99', reads.p99, 'ms'],
    ['write p99', writes.p99, 'ms'],
    ['memory in the second quarter', quarter(2), 'MB'],
    ['memory in the last quarter', quarter(4), 'MB', quarter(2) * 1.1],
  ]) {
    bench.figure({ work: `Soak: ${work}`, value, unit, atMost });
  }
}

async function exportOneDay(server, business) {
  const report = business.random.pick(['SATURATION_BY_SHOPPER', 'CASES', 'EVENTS']);
  const REQUEST = 'mutation ($input: ExportInput!) { requestExport(input: $input) { id } }';
  const { id } = (await server.ask(REQUEST, { input: { report, range: business.someDay() } })).requestExport;
  for (;;) {
    const { url, error } = (await server.ask('query ($id: ID!) { export(id: $id) { url error } }', { id }))
      .export;
    if (error) throw new Error(`An export failed: ${error}`);
    if (url) {
      const response = await fetch(server.url + url, { headers: { authorization } });
      if (!response.ok) throw new Error(`A download failed: ${await response.text()}`);
      return (await response.arrayBuffer()).byteLength;
    }
    await sleep(100);
  }
}

async function subscribeBriefly(server) {
  const url = `ws://127.0.0.1:${server.port}/graphql`;
  const client = createClient({
    url,
    webSocketImpl: WebSocket,
    connectionParams: { authorization },
    retryAttempts: 0,
  });
  const query = 'subscription { inventoryChanged(skus: ["sku-0", "sku-1"]) { available } }';
  const updates = client.iterate({ query });
  const enough = setTimeout(() => updates.return(), 500);
  try {
    for await (const { errors } of updates)
      if (errors) throw new Error(`A subscription failed: ${errors[0].message}`);
  } finally {
    clearTimeout(enough);
    await client.dispose();
  }
}
