import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { BackupReader, END_OF_TABLE } from '../../../src/store/backup/format.js';
import { restoreBackup } from '../../../src/store/backup/restore-backup.js';
import { writeBackup } from '../../../src/store/backup/write-backup.js';
import { applyMigrations, findInstalled, knownMigrations } from '../../../src/store/migrate.js';
import { ensureOrganisation } from '../../../src/store/organisations.js';
import { closingAfterEach } from '../../support/closing.js';
import { createTestDatabase } from '../../support/database.js';
import { World } from '../../support/world.js';

const closing = closingAfterEach();
const AWKWARD = 'a\n\\.\n\tb \\N é 😀';
const DAMAGED = 'The backup is damaged or cut short. Nothing was restored.';
const moves = (count, sku = AWKWARD) =>
  Array.from({ length: count }, (_, n) => ({
    stockMove: { sku, quantity: 1, at: new Date(n * 3_600_000).toISOString() },
  }));
const STOCK = 'query ($sku: ID!, $knownAt: Mark) { inventory(sku: $sku, knownAt: $knownAt) { available } }';
const stock = async (world, knownAt) =>
  (await world.ask(STOCK, { sku: AWKWARD, knownAt })).inventory.available;

async function stocked(count, database) {
  database ??= await closing(createTestDatabase());
  const world = new World(database, (await ensureOrganisation(database, 'shop')).org);
  return Object.assign(world, { mark: await world.record(moves(count)) });
}

async function backup(database) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeBackup(database, output)]))[0];
}
const restore = (database, file, options) => restoreBackup(database, Readable.from([file]), options);
const edited = (file, from, to) => gzipSync(gunzipSync(file).toString().replace(from, to));
const lines = async (database) =>
  gunzipSync(await backup(database))
    .toString()
    .split('\n')
    .sort();

test('a restored database has the same rows, and old marks mean the same', async () => {
  const source = await stocked(200);
  await source.record(moves(5));
  await source.build();
  const target = await closing(createTestDatabase({ empty: true }));
  expect(await restore(target, await backup(source.database))).toEqual({ organisations: 1, events: 205 });
  expect(await lines(target)).toEqual(await lines(source.database));
  expect(await target.query('SELECT 1 FROM snapshots LIMIT 1')).toHaveLength(1);

  const restored = new World(target, source.org);
  await restored.record(moves(1));
  expect([await stock(restored, source.mark), await stock(restored)]).toEqual([200, 206]);
});

test('a backup is of one moment, and holds up no writer', async () => {
  const source = await stocked(10);
  const writingMeanwhile = {
    query: (text) => source.database.query(text),
    transaction: (work, options) =>
      source.database.transaction((transaction) => {
        async function* copyOut(text) {
          await source.record(moves(1));
          yield* transaction.copyOut(text);
        }
        return work({ ...transaction, copyOut });
      }, options),
  };
  const target = await closing(createTestDatabase());
  await restore(target, await backup(writingMeanwhile));
  expect(await stock(source)).toBeGreaterThan(12);
  expect(await target.arrays('SELECT position FROM organisations')).toEqual([[10]]);
  expect(await target.arrays('SELECT count(*) FROM events')).toEqual([[10]]);
});

test('data is replaced only when asked, and a server that is running forgets what it knew', async () => {
  const [source, target] = [await stocked(3), await stocked(2)];
  await target.database.query(`CREATE TABLE theirs AS SELECT 'kept'::text`);
  const file = await backup(source.database);
  await expect(restore(target.database, file)).rejects.toThrow(
    'The database already holds Tidemark data. Restore into an empty one, or replace it all with --force.',
  );
  await target.record(moves(1, 'other'));
  expect(await stock(target)).toBe(2);

  await restore(target.database, file, { replace: true });
  expect(await stock(target)).toBe(3);
  expect(await target.database.arrays('TABLE theirs')).toEqual([['kept']]);
});

test('a backup of an older release is migrated as it is restored', async () => {
  const old = await closing(createTestDatabase({ empty: true }));
  const known = await knownMigrations();
  await old.transaction((transaction) => applyMigrations(transaction, known.slice(0, 1)));
  const { org } = await stocked(4, old);
  const target = await closing(createTestDatabase());
  await restore(target, await backup(old));
  expect((await findInstalled(target)).migrations).toEqual(known);
  expect(await stock(new World(target, org))).toBe(4);
});

test('a file that is cut short, altered, newer or no backup is refused, and nothing changes', async () => {
  const file = await backup((await stocked(50)).database);
  const target = await stocked(2);
  const flipped = (at) => Buffer.from(file).fill(file[at] ^ 0x55, at, at + 1);
  for (const [bad, message] of [
    ...[30, file.length >> 1, file.length - 1].map((length) => [file.subarray(0, length), DAMAGED]),
    ...[file.length - 40, file.length - 6].map((at) => [flipped(at), DAMAGED]),
    [edited(file, /\\\.\n$/, ''), DAMAGED],
    [edited(file, /$/, 'more\n'), DAMAGED],
    [edited(file, '"name":"events"', '"name":"pg_authid"'), DAMAGED],
    [edited(file, '\n1\tshop', '\nx\tshop'), DAMAGED],
    [
      edited(file, '"version":1', '"version":2'),
      'The backup is from a newer release (its format is 2). Upgrade Tidemark.',
    ],
    [
      edited(file, '"migrations":[', '"migrations":["9999_future",'),
      'The backup is from a newer release (it has migration 9999_future). Upgrade Tidemark.',
    ],
    [Buffer.from('sku,quantity\n'), 'This is not a file made by tidemark backup.'],
    [gzipSync('sku,quantity\n'), 'This is not a file made by tidemark backup.'],
  ]) {
    await expect(restore(target.database, bad, { replace: true })).rejects.toThrow(message);
  }
  expect(await stock(target.another())).toBe(2);
});

test('a backup that cannot be written fails, and leaves the pool in order', async () => {
  const source = await stocked(3);
  const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error('no space left')) });
  await expect(writeBackup(source.database, full)).rejects.toThrow('no space left');
  expect(await stock(source)).toBe(3);
});

test('tables are told apart however the text is cut into chunks', async () => {
  const row = fc.constantFrom('\n', '.\n', 'a\\\\.\n', '\\\\.\n', '\\N\n', 'a\tb\n');
  const table = fc.array(row).map((rows) => rows.join(''));
  const property = fc.asyncProperty(
    fc.array(table),
    fc.integer({ min: 1, max: 12 }),
    async (tables, size) => {
      const text = tables.map((rows) => rows + END_OF_TABLE).join('');
      const chunks = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
      const reader = new BackupReader(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));
      for (const rows of tables) expect((await buffer(reader.rows())).toString()).toBe(rows);
      await reader.end();
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
