import { connect } from '../../src/store/database.js';
import { applyMigrations, knownMigrations, migrate, readInstalled } from '../../src/store/migrate.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase, run } from '../support/database.js';
import { startPgBouncer, testWithPgBouncer } from '../support/pgbouncer.js';

const closing = closingAfterEach();

async function race(url) {
  const servers = await Promise.all([1, 2, 3].map(() => closing(connect(url))));
  return (await Promise.all(servers.map(migrate))).flat();
}

test('servers that start together apply each migration once', async () => {
  const { url } = await closing(createTestDatabase({ empty: true }));
  expect(await race(url)).toEqual(await knownMigrations());
});

testWithPgBouncer('so do servers behind PgBouncer', async () => {
  const { url } = await closing(createTestDatabase({ empty: true, local: true }));
  expect(await race((await closing(startPgBouncer(url))).url)).toEqual(await knownMigrations());
});

test('stock windows in their earlier form are dropped and built again, and other snapshots stay', async () => {
  const database = await closing(createTestDatabase({ empty: true }));
  const earlier = (await knownMigrations()).filter((name) => name < '0008');
  await database.transaction((transaction) => applyMigrations(transaction, earlier));
  for (const fold of ['stock', 'timesheet']) {
    await database.query(`INSERT INTO snapshots VALUES (0, 1, 9, 0, 1, $1, 'a', 'bytes')`, [fold]);
    await database.query('INSERT INTO progress VALUES (1, $1, 9)', [fold]);
  }
  await migrate(database);
  expect(await database.arrays('SELECT fold FROM snapshots')).toEqual([['timesheet']]);
  expect(await database.arrays('SELECT derivation, position FROM progress ORDER BY 1')).toEqual([
    ['stock', 0],
    ['timesheet', 9],
  ]);
});

test('a database that is up to date costs one statement', async () => {
  const database = await closing(createTestDatabase({ local: true }));
  let statements = 0;
  expect(await migrate({ query: (text) => (statements++, database.query(text)) })).toEqual([]);
  expect(statements).toBe(1);
});

test("another program's table of the same name is left alone, and nothing is half made", async () => {
  const database = await closing(createTestDatabase({ empty: true, local: true }));
  await database.query('CREATE TABLE snapshots (theirs text)');
  await expect(migrate(database)).rejects.toThrow(
    'Cannot migrate: relation "snapshots" already exists. Give Tidemark a database or a schema of its own, and the right to create tables there.',
  );
  expect(await database.arrays(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)).toEqual([
    ['snapshots'],
  ]);
});

test('a database from a newer release is refused', async () => {
  const database = await closing(createTestDatabase());
  await database.query(`INSERT INTO tidemark_migrations (name, tables) VALUES ('9999_future', '{}')`);
  await expect(migrate(database)).rejects.toThrow(
    'The database is from a newer release (it has migration 9999_future). Upgrade Tidemark.',
  );
});

test('a database that is not UTF-8 is refused', async () => {
  const url = new URL(process.env.TEST_SERVER_URL);
  const name = `${process.env.TEST_TEMPLATE}_latin`;
  await run(url.href, `CREATE DATABASE ${name} ENCODING LATIN1 TEMPLATE template0`);
  url.pathname = name;
  await expect(migrate(await closing(connect(url.href)))).rejects.toThrow(
    "The database's encoding is LATIN1, and Tidemark needs UTF8. Create one with: createdb -E UTF8 -T template0 NAME",
  );
});

describe('so that Citus can distribute them and a backup holds them whole', () => {
  test("every table but the migrations' own is keyed by organisation", async () => {
    const database = await closing(createTestDatabase({ local: true }));
    const keys = await database.arrays(
      `SELECT relname, pg_get_constraintdef(k.oid) FROM pg_class t
       LEFT JOIN pg_constraint k ON conrelid = t.oid AND contype = 'p'
       WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> 'tidemark_migrations'
       ORDER BY t.oid`,
    );
    const { tables } = await readInstalled(database);
    expect(tables).toContain('events');
    expect(keys).toEqual(tables.map((table) => [table, expect.stringMatching(/^PRIMARY KEY \(org\b/)]));
  });

  test('every unique index and foreign key starts with it, and there is no sequence or trigger', async () => {
    const database = await closing(createTestDatabase({ local: true }));
    const offenders = await database.arrays(
      `SELECT indexdef FROM pg_indexes
       WHERE schemaname = 'public' AND tablename <> 'tidemark_migrations' AND indexdef ~ 'UNIQUE' AND indexdef !~ '\\(org\\M'
       UNION ALL SELECT conname FROM pg_constraint WHERE contype = 'f' AND pg_get_constraintdef(oid) !~ '^FOREIGN KEY \\(org\\M'
       UNION ALL SELECT sequencename FROM pg_sequences
       UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal`,
    );
    expect(offenders).toEqual([]);
  });
});
