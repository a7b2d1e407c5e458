import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readHead } from '../../src/store/organisations.js';
import { readProgress } from '../../src/store/progress.js';
import { jsonLines, lines } from '../ingest/importing.js';
import { tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { scratchFolder } from '../support/scratch-folder.js';

const closing = closingAfterEach();
let database;
beforeEach(async () => (database = await closing(createTestDatabase())));
const run = (words, input) => tidemark([...words.split(' '), '--database-url', database.url], { input });

test('a file is previewed, imported with snapshots, listed and undone', async () => {
  const path = join((await closing(scratchFolder())).path, 'sales.csv');
  writeFileSync(path, lines('Code;At;Quantity;Note', 'A;29.03.2026 02:30;2,0;x', 'B;soon;1;y'));
  const words = `import ${path} --as stockMove --map sku=Code --time-zone Europe/Rome`;
  expect(await run(words)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('line 3, column "At"'),
  });

  const [preview, outcome] = (await run(`${words} --skip-bad-rows --dry-run`)).stdout.split('\n');
  expect(JSON.parse(preview).stockMove).toEqual({
    sku: 'A',
    at: '2026-03-29T01:30:00.000Z',
    quantity: 2,
    to: 'available',
  });
  expect(outcome).toBe('Dry run: would record 1 stockMove event. Nothing was recorded.');

  expect((await run(`${words} --skip-bad-rows`)).stdout.split('\n').slice(0, 6)).toEqual([
    'Recorded 1 stockMove event as import 1.',
    'Times with no offset were read in Europe/Rome.',
    'Dates were read day-first, as line 2 shows.',
    '1 time that the clocks skipped moved forward with them.',
    'Columns not used: "Note".',
    'Skipped 1 bad row.',
  ]);
  expect(new Set((await readProgress(database, 1)).values())).toEqual(new Set([1]));
  expect((await run('import --undo 1 --no-build')).stdout).toBe(
    'Undid import 1 (sales.csv): voided 1 event.\n',
  );
  expect((await run('import --list')).stdout).toMatch(
    /\n1 +\S+Z +undone +1 +stockMove +Europe\/Rome +sales.csv\n$/,
  );
});

test('an export of events imports into another organisation, voids included', async () => {
  const at = '2026-01-01T00:00:00Z';
  const events = [
    { id: 'a', stockMove: { sku: 'A', at, quantity: 1 } },
    { id: 'b', describe: { subject: 'SKU', key: 'A', attributes: [{ name: 'colour', value: null }] } },
    { id: 'c', void: { event: 'a' } },
  ];
  expect((await run('import - --no-build', jsonLines(events))).stdout).toBe(
    'Recorded 3 events as import 1.\n',
  );
  const { stdout: exported } = await run('export EVENTS --format JSONL --output -');
  database = await closing(createTestDatabase());
  await run('import - --no-build', exported);
  expect((await readHead(database, 1)).position).toBe(3);
  expect((await run('import - --no-build', jsonLines(events))).stdout).toMatch(
    /2 duplicates.*\n.*1 row whose id was voided/,
  );
});

test.each([
  ['import', 'Give one of: a file, - for standard input, --list, or --undo IMPORT.'],
  ['import absent.csv --as ping', 'There is no file absent.csv.'],
])('"%s" fails in one line', async (words, message) => {
  expect(await run(words)).toMatchObject({ code: 1, stderr: `tidemark: ${message}\n` });
});
