import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureOrganisation } from '../../src/store/organisations.js';
import { BIN } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { World } from '../support/world.js';

const closing = closingAfterEach();
const SUMMARY = '1 event of 1 organisation.\n';

let folder;
beforeEach(async () => (folder = (await closing(scratchFolder())).path));

/** Keeps standard output as bytes. */
function tidemark(words, { env, input } = {}) {
  const options = { cwd: folder, input, env: { PATH: process.env.PATH, ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...words], options);
  return { status, stdout, stderr: stderr.toString() };
}

async function oneEvent() {
  const database = await closing(createTestDatabase());
  const world = new World(database, (await ensureOrganisation(database, 'shop')).org);
  const mark = await world.record({ stockMove: { sku: 'tea', quantity: 3, at: '2026-01-01T00:00:00Z' } });
  return { mark, org: world.org, env: { DATABASE_URL: database.url } };
}

test('data moves from a server to the embedded database of another PostgreSQL version, and back', async () => {
  const { mark, org, env } = await oneEvent();
  expect(tidemark(['backup', 'file'], { env })).toMatchObject({ status: 0, stderr: `Backed up ${SUMMARY}` });
  const packaged = { TIDEMARK_POSTGRES_BIN: folder };
  expect(tidemark(['restore', 'file'], { env: packaged })).toMatchObject({
    status: 0,
    stderr: `Restored ${SUMMARY}`,
  });

  const target = await closing(createTestDatabase({ empty: true }));
  const piped = tidemark(['restore', '-', '--database-url', target.url], {
    input: tidemark(['backup', '-']).stdout,
  });
  expect(piped.stderr).toBe(`Restored ${SUMMARY}`);
  const question = `{ inventory(sku: "tea", knownAt: "${mark}") { available } }`;
  expect(await new World(target, org).ask(question)).toEqual({ inventory: { available: 3 } });
});

test('a backup is private, replaces no file unasked, and leaves nothing behind when it fails', async () => {
  const { env } = await oneEvent();
  const empty = await closing(createTestDatabase({ empty: true }));
  tidemark(['backup', 'file'], { env });
  const bytes = readFileSync(join(folder, 'file'));
  expect(statSync(join(folder, 'file')).mode & 0o077).toBe(0);

  for (const [words, message] of [
    [
      ['backup', 'file', '--database-url', empty.url],
      'file exists. Choose another name, or replace it with --force.',
    ],
    [
      ['backup', 'file', '--force', '--database-url', empty.url],
      'This database holds no Tidemark data. Check --database-url or --data.',
    ],
    [
      ['backup', 'other', '--data', 'typo'],
      'There is no database in typo. Check --data, or give --database-url.',
    ],
    [['restore', 'missing'], "ENOENT: no such file or directory, open 'missing'"],
  ]) {
    expect(tidemark(words)).toMatchObject({ status: 1, stderr: `tidemark: ${message}\n` });
  }
  expect(readdirSync(folder)).toEqual(['file']);
  expect(readFileSync(join(folder, 'file'))).toEqual(bytes);
});

test('migrate says what it did', async () => {
  const { url } = await closing(createTestDatabase({ empty: true }));
  const migrate = () => tidemark(['migrate', '--database-url', url]).stdout.toString();
  expect(migrate()).toMatch(/^Applied 0001_log, 0002_snapshots.*\.\n$/);
  expect(migrate()).toBe('The database is up to date.\n');
});
