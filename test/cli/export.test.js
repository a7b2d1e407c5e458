import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { spawnTidemark, tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { stockMove } from '../support/exports.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const closing = closingAfterEach();
const HEADER = 'sku,location,state,quantity\n';

let world, firstMark, cwd;
beforeAll(async () => {
  world = await newWorld();
  firstMark = await world.record(stockMove('tee', 5), stockMove('cap', 1));
  await world.record([stockMove('tee', 2), stockMove('sand', 2 ** 53 - 1), stockMove('sand', 2 ** 53 - 1)], {
    order: { shopper: 'ada', order: '1', start: '2026-03-01T22:30:00Z', end: '2026-03-01T23:30:00Z' },
  });
});
beforeEach(async () => (cwd = (await closing(scratchFolder())).path));

const wordsOf = (line) => [
  'export',
  ...line.split(' '),
  '--org',
  'org-1',
  '--database-url',
  world.database.url,
];
const run = (line) => tidemark(wordsOf(line), { cwd });

test('writes a file named for the report and its mark, and says so', async () => {
  const name = `inventory-${firstMark}.csv`;
  expect(await run(`inventory --known-at ${firstMark}`)).toMatchObject({
    code: 0,
    stdout: '',
    stderr: `Wrote 2 rows to ${name}, at mark ${firstMark}.\n`,
  });
  expect(await readFile(join(cwd, name), 'utf8')).toBe(`${HEADER}cap,,available,1\ntee,,available,5\n`);
});

test("takes the format from the file's name, and the range in the zone given", async () => {
  await run('saturation-by-day --from 2026-03-02 --to 2026-03-03 --time-zone Europe/Rome -o day.parquet');
  const file = new Uint8Array(await readFile(join(cwd, 'day.parquet'))).buffer;
  expect(await parquetReadObjects({ file })).toMatchObject([{ shopper: 'ada', workedMinutes: 30 }]);
});

test('writes nothing but the report to standard output', async () => {
  const { stdout } = await run('INVENTORY --key tee --key cap --output -');
  expect(stdout).toBe(`${HEADER}cap,,available,1\ntee,,available,7\n`);
});

test('stops quietly when the reader of its output has gone', async () => {
  const { child, ended } = spawnTidemark(wordsOf('EVENTS --output -'));
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('a run that fails, or is interrupted, leaves the folder as it was', async () => {
  await writeFile(join(cwd, 'stock.csv'), 'earlier');
  expect(await run('INVENTORY -o stock.csv')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"sand"'),
  });
  await world.database.transaction(
    async (sql) => {
      await sql.query('LOCK TABLE keys');
      const { child, ended } = spawnTidemark(wordsOf('INVENTORY -o stock.csv'), { cwd });
      const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`;
      await eventually(async () => (await world.database.query(waiting)).length > 0);
      expect(await readdir(cwd)).toHaveLength(2);
      child.kill('SIGINT');
      await ended;
    },
    { patienceMs: 60_000 },
  );
  expect([await readdir(cwd), await readFile(join(cwd, 'stock.csv'), 'utf8')]).toEqual([
    ['stock.csv'],
    'earlier',
  ]);
});

test.each([
  ['STOCK', 'Give one of INVENTORY, '],
  ['CASES', 'CASES needs --from and --to.'],
  ['EVENTS --from 2026-03-01', 'A range needs both --from and --to.'],
  ['INVENTORY --at 2026-02-30T00:00Z', '--at: "2026-02-30T00:00Z" is not a date and time that exists'],
  ['INVENTORY -o stock.xlsx', 'no format writes a .xlsx file'],
  ['INVENTORY -o missing/stock.csv', 'missing/stock.csv cannot be written (ENOENT)'],
])('export %s is refused', async (line, reason) => {
  expect(await run(line)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  expect(await readdir(cwd)).toEqual([]);
});
