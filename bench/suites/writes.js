import { formatInstant } from '../../dist/engine/time/instant.js';
import {
  anyInstant,
  INVENTORY,
  RECORD,
  STOCK_PEER,
  stockData,
  stockEvents,
  stockMove,
  warmUp,
} from '../data/stock.js';
import { BARE_TABLE } from '../data/import-files.js';
import { Client } from '../harness/client.js';
import { timed } from '../harness/load.js';

export default async function (bench) {
  const { data: original, skus, hotSku } = await stockData(bench);
  const data = await bench.scratch(original);
  const ours = await bench.serve(data);
  await warmUp(ours);
  let serial = 0;
  const write = (random) => ({
    query: RECORD,
    variables: {
      events: [
        { id: `w-${serial++}`, stockMove: stockMove(random, hotSku(random), formatInstant(Date.now())) },
      ],
    },
  });
  const read = (random) => ({
    query: INVENTORY,
    variables: { sku: hotSku(random), at: random.chance(0.5) ? anyInstant(random) : undefined },
  });

  await bench.throughput({
    work: '90% reads and 10% writes on the same hot SKUs',
    ours,
    peer: await bench.peer(data, STOCK_PEER),
    request: (random) => (random.chance(0.1) ? write : read)(random),
    target: 3,
  });
  await bench.throughput({
    work: '`record`, one event a request',
    ours,
    peer: await bench.peer(data, STOCK_PEER, ['insert-only']),
    request: write,
    peerName: 'one INSERT',
    target: 2.5,
  });
  await ours.stop();
  await batches(bench, skus);
}

async function batches(bench, skus) {
  const work = '`record`, 5,000 events a request';
  if (!bench.wants(work)) return;
  const events = [...stockEvents(bench.scaled(1_000_000), skus)];
  const bodies = [];
  let rows = '';
  for (let from = 0; from < events.length; from += 5000) {
    const batch = events.slice(from, from + 5000).map(({ id, stockMove: { sku, at, quantity } }) => {
      rows += `${id}\t${sku}\t${formatInstant(at)}\t${quantity}\n`;
      return { id, stockMove: { sku, at: formatInstant(at), quantity } };
    });
    bodies.push(JSON.stringify({ query: RECORD, variables: { events: batch } }));
  }

  const data = await bench.scratch();
  await data.sql(BARE_TABLE);
  const bytes = Buffer.from(rows);
  const copy = await timed(() =>
    data.database.transaction((sql) => sql.copyIn('COPY bare FROM STDIN', [bytes])),
  );
  await data.settle();
  const server = await bench.serve(data);
  async function send() {
    const client = new Client(server.port);
    for (let body = bodies.shift(); body; body = bodies.shift()) await client.send(body);
    client.close();
  }
  const recorded = await timed(() => Promise.all([send(), send(), send(), send()]));
  const [mine, theirs] = [recorded, copy].map(({ ms }) => (events.length * 1000) / ms);
  bench.compare({ work, unit: 'events/s', ours: mine, peer: theirs, peerName: 'bare COPY', target: 0.5 });
}
