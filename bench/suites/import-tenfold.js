import { writeMoves } from '../data/import-files.js';
import { importMoves } from '../harness/import-command.js';

export const onlyWhenNamed = true;

export default async function (bench) {
  const folder = bench.folder();
  const rows = bench.scaled(50_000_000);
  const path = await writeMoves(folder, 'csv', rows);
  const { ms, megabytes } = await importMoves(await bench.scratch(), path);
  const work = '`import`, 50 million rows of CSV';
  bench.figure({ work, value: (rows * 1000) / ms, unit: 'rows/s' });
  bench.figure({ work: `${work}: peak memory`, value: megabytes, unit: 'MB', atMost: 500 });
}
