import assert from 'node:assert/strict';
import { formatInstant } from '../../dist/engine/time/instant.js';
import { hasNats, startNats } from '../../test/support/nats.js';
import { stockEvents } from '../data/stock.js';

export default async function (bench) {
  const work = '`consume nats`, a backlog of 200,000 messages';
  if (!bench.wants(work)) return;
  if (!hasNats) return console.error(`Left out, since nats-server is not on the PATH: ${work}`);
  const broker = await startNats();
  bench.atEnd(broker.close);
  await broker.addStream('STOCK', 'stock');
  const messages = Array.from(stockEvents(bench.scaled(200_000), 2000), ({ id, stockMove }) => ({
    id,
    stockMove: { ...stockMove, at: formatInstant(stockMove.at) },
  }));
  await broker.publish('stock', messages);

  const data = await bench.scratch();
  const { ms } = await bench.command(
    data,
    'consume',
    'nats',
    '--server',
    broker.url,
    '--stream',
    'STOCK',
    '--once',
  );
  assert.deepEqual(await data.sql('SELECT count(*) FROM events'), [{ count: messages.length }]);
  bench.figure({ work, value: (messages.length * 1000) / ms, unit: 'events/s' });
}
