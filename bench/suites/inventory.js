import { Random } from '../../dist/engine/random.js';
import { DAY_MS, formatInstant } from '../../dist/engine/time/instant.js';
import {
  anyInstant,
  INVENTORY,
  skuName,
  STOCK_PEER,
  stockData,
  warmUp,
  wholeCatalogue,
  YEAR,
} from '../data/stock.js';
import { load } from '../harness/load.js';
import { totalAt } from '../peers/stock.js';

const INVENTORIES =
  'query ($skus: [ID!]!, $at: Instant) { inventories(skus: $skus, at: $at) { sku available } }';
const HISTORY = `query ($sku: ID!, $range: Range!, $every: Granularity) {
  inventoryHistory(sku: $sku, range: $range, every: $every) { buckets { start open close min max } }
}`;

export default async function (bench) {
  const { data, skus, hotSku } = await stockData(bench);
  const [ours, peer] = [await bench.serve(data), await bench.peer(data, STOCK_PEER)];
  const sharing = await bench.peer(data, STOCK_PEER, ['shared']);
  const row = bench.rowsOf(ours, peer);
  const point = (random) => ({ sku: hotSku(random), at: anyInstant(random) });
  const many = (random) => ({
    skus: Array.from({ length: 200 }, () => hotSku(random)),
    at: anyInstant(random),
  });

  const instants = Array.from({ length: 400 }, (_, nth) => anyInstant(new Random(nth)));
  const unseen = (server) => (nth) =>
    server.ask(INVENTORY, { sku: skuName(skus - 1 - nth), at: instants[nth] });
  await bench.latency({
    work: '`inventory`, cold, one at a time',
    ours: unseen(ours),
    peer: unseen(peer),
    runs: 200,
    warmUps: 200,
  });

  const { sql } = bench.peerSql(data);
  const everySku = `SELECT sku, ${totalAt('skus.sku', '$1')} AS available FROM skus ORDER BY sku`;
  const catalogue = {
    ours: (nth) => wholeCatalogue(ours, instants[nth]),
    peer: (nth) => sql(everySku, [Date.parse(instants[nth])]),
    peerName: 'one statement',
  };
  await catalogue.peer(0);
  await bench.latency({ work: '`catalogue`, every SKU, cold', ...catalogue, runs: 1, warmUps: 0 });
  await warmUp(ours);
  await bench.latency({ work: '`catalogue`, every SKU', ...catalogue, target: 2 });

  await row('`inventory`, one SKU', INVENTORY, point, { target: 3 });
  await row('`inventory`, one SKU, peer batching across requests', INVENTORY, point, {
    peer: sharing,
    target: null,
  });
  await row('The ceiling: `node:http` answering a constant, in place of Tidemark', INVENTORY, point, {
    ours: await bench.constant(),
    sameAnswers: false,
    target: null,
  });
  await row('`inventories`, 200 SKUs', INVENTORIES, many, { target: 4 });
  const states =
    'query ($sku: ID!, $at: Instant) { inventory(sku: $sku, at: $at) { states { state quantity } } }';
  await row('`inventory` by state', states, point);
  await bench.throughput({
    work: '`inventory` with literals that never repeat',
    ours,
    peer,
    request: (random) => ({
      query: `{ inventory(sku: "${hotSku(random)}", at: "${anyInstant(random)}") { available } }`,
    }),
    target: 0.7,
  });

  const [{ first, last }] = await sql(
    'SELECT min(recorded_ms) AS first, max(recorded_ms) AS last FROM moves',
  );
  const marks = Array.from({ length: 100 }, (_, nth) =>
    formatInstant(Math.round(first + ((last - first) * nth) / 99)),
  );
  const knownThen =
    'query ($sku: ID!, $at: Instant, $knownAt: Mark) { inventory(sku: $sku, at: $at, knownAt: $knownAt) { available } }';
  await row('`inventory` as known then', knownThen, (random) => ({
    ...point(random),
    knownAt: random.pick(marks),
  }));

  const days = (random, count) => {
    const from = YEAR.start + random.integer(0, 365 - count) * DAY_MS;
    return { from: formatInstant(from), to: formatInstant(from + count * DAY_MS) };
  };
  const change = `query ($sku: ID!, $from: Instant!, $to: Instant!) {
    inventoryChange(sku: $sku, from: $from, to: $to) { available flows { from to quantity } }
  }`;
  await row('`inventoryChange`, a week', change, (random) => ({ sku: hotSku(random), ...days(random, 7) }));
  await row('`inventoryHistory`, a day by hour', HISTORY, (random) => ({
    sku: hotSku(random),
    range: days(random, 1),
    every: 'HOUR',
  }));
  await row('`inventoryHistory`, 300 days by day', HISTORY, (random) => ({
    sku: hotSku(random),
    range: days(random, 300),
    every: 'DAY',
  }));
  const events =
    'query ($key: ID) { events(subject: SKU, key: $key, first: 50) { nodes { id kind at recordedAt body } } }';
  await row("`events`, 50 of a SKU's", events, (random) => ({ key: hotSku(random) }));
  const keys = 'query ($text: String) { keys(subject: SKU, startsWith: $text, first: 20) { nodes } }';
  await row('`keys`, 20 by prefix', keys, (random) => ({ text: hotSku(random).slice(0, 6) }));

  const work = '`inventory`, cache a tenth of the working set';
  if (!bench.wants(work)) return;
  const workingSet = await workingSetBytes(ours);
  const cramped = await bench.serve(data, ['--cache-mb', String(Math.ceil(workingSet / 10 / 2 ** 20))]);
  const random = new Random(1);
  await load(cramped, () => ({ query: INVENTORY, variables: point(random) }), { seconds: 2 });
  await row(work, INVENTORY, point, { ours: cramped, target: 1.5 });
}

/** What the cache holds once the catalogue has been read throughout the year. */
async function workingSetBytes({ url }) {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^tidemark_cache_bytes\S* (\d+)/m.exec(metrics)[1]);
}
