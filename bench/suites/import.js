import { createReadStream } from 'node:fs';
import { formatInstant } from '../../dist/engine/time/instant.js';
import { BARE_TABLE, writeMoves } from '../data/import-files.js';
import { RECORD } from '../data/stock.js';
import { assertSameMoves, importMoves } from '../harness/import-command.js';
import { load, timed } from '../harness/load.js';

const FILES = [
  { name: '5 million rows of CSV', form: 'csv', rows: 5_000_000, target: 0.5, memory: true },
  { name: '500,000 rows of quoted CSV with local dates', form: 'quoted.csv', rows: 500_000 },
  { name: '500,000 JSON Lines', form: 'jsonl', rows: 500_000 },
  { name: '100,000 rows of XLSX', form: 'xlsx', rows: 100_000 },
];

export default async function (bench) {
  const folder = bench.folder();
  for (const file of FILES) await againstCopy(bench, folder, file);

  for (const form of ['csv', 'jsonl', 'xlsx']) {
    const work = `\`import\`, 1,000 rows of ${form.toUpperCase()}, start to end`;
    if (!bench.wants(work)) continue;
    const { ms } = await importMoves(await bench.scratch(), await writeMoves(folder, form, 1000));
    bench.figure({ work, value: ms, unit: 'ms' });
  }
  await besideLiveWrites(bench, folder);
}

async function againstCopy(bench, folder, { name, form, rows: fullRows, target = null, memory }) {
  const work = `\`import\`, ${name}`;
  if (!bench.wants(work)) return;
  const rows = bench.scaled(fullRows);
  const [bare, path] = [await writeMoves(folder, 'copy', rows), await writeMoves(folder, form, rows)];
  const data = await bench.scratch();
  await data.sql(BARE_TABLE);
  const copy = await timed(() =>
    data.database.transaction((sql) => sql.copyIn('COPY bare FROM STDIN', createReadStream(bare))),
  );
  await data.database.query('CHECKPOINT');
  const imported = await importMoves(data, path);
  await assertSameMoves(data);
  const [ours, peer] = [imported, copy].map(({ ms }) => (rows * 1000) / ms);
  bench.compare({ work, unit: 'rows/s', ours, peer, peerName: 'bare COPY', target });
  if (memory)
    bench.figure({ work: `${work}: peak memory`, value: imported.megabytes, unit: 'MB', atMost: 500 });
}

async function besideLiveWrites(bench, folder) {
  const work = '`record` p99 during an import';
  if (!bench.wants(work)) return;
  const rows = bench.scaled(1_000_000);
  const path = await writeMoves(folder, 'csv', rows);
  const data = await bench.scratch();
  const server = await bench.serve(data);
  let serial = 0;
  const write = () => {
    const stockMove = { sku: 'live', at: formatInstant(Date.now()), quantity: 1 };
    return { query: RECORD, variables: { events: [{ id: `live-${serial++}`, stockMove }] } };
  };
  const importing = importMoves(data, path);
  const { p99 } = await load(server, write, { perSecond: 100, until: importing });
  await importing;
  bench.figure({ work, value: p99, unit: 'ms', atMost: 500 });

  await server.stop();
  const { ms } = await importMoves(data, path);
  bench.figure({ work: '`import`, a file that is in already', value: (rows * 1000) / ms, unit: 'rows/s' });
}
