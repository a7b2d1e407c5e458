import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { openDatabase } from '../dist/store/open-database.js';
import { Bench } from './harness/bench.js';
import { Datasets } from './harness/datasets.js';
import { Results } from './harness/results.js';

const folder = new URL('suites/', import.meta.url);
const names = readdirSync(folder).map((file) => file.replace(/\.js$/, ''));
const program = new Command('npm run bench --')
  .argument('[suites...]', `any of: ${names.join(', ')}`)
  .option('--scale <factor>', 'multiplies the size of every data set', Number, 1)
  .option('--seconds <seconds>', 'how long each side is put under load for each row', Number, 4)
  .option('--minutes <minutes>', 'how long the soak lasts', Number, 10)
  .option('--only <pattern>', 'only the rows whose name matches', (text) => new RegExp(text, 'i'))
  .option('--keep <dir>', 'keeps the database and its data sets there for the next run')
  .parse();
const options = program.opts();
for (const name of program.args) if (!names.includes(name)) program.error(`There is no suite "${name}".`);

const dataDir = options.keep ?? mkdtempSync(join(tmpdir(), 'tidemark-bench-'));
const server = await openDatabase({ dataDir });
const datasets = new Datasets(server, options.scale);
const results = new Results();
try {
  for (const name of program.args.length > 0 ? program.args : names) {
    const suite = await import(new URL(`${name}.js`, folder));
    if (suite.onlyWhenNamed && program.args.length === 0) continue;
    const bench = new Bench(options, datasets, results);
    try {
      await suite.default(bench);
    } catch (error) {
      console.error(`The suite "${name}" failed:`, error);
      process.exitCode = 1;
    } finally {
      await bench.cleanUp();
    }
  }
  console.log(results.table(options));
} finally {
  await datasets.close();
  await server.close();
  if (!options.keep) rmSync(dataDir, { recursive: true, force: true });
}
