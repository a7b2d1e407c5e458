import { randomBytes } from 'node:crypto';
import { connect } from '../../src/store/database.js';
import { migrate } from '../../src/store/migrate.js';

const { TEST_DATABASE_URL, TEST_SERVER_URL, TEST_TEMPLATE } = process.env;

/**
 * A database of the test's own, migrated unless `empty`. Closing it drops it.
 *
 * With TEST_DATABASE_URL it is a schema on that server instead, since a Citus cluster is set up for one database.
 * `local` is for tests that need the run's own server, with its socket and its superuser.
 */
export async function createTestDatabase({ empty = false, local = false, ...options } = {}) {
  const name = `${TEST_TEMPLATE}_${randomBytes(4).toString('hex')}`;
  const outside = TEST_DATABASE_URL && !local;
  const serverUrl = outside ? TEST_DATABASE_URL : TEST_SERVER_URL;
  const url = new URL(serverUrl);
  if (outside) {
    await run(serverUrl, `CREATE SCHEMA ${name}`);
    url.searchParams.set('options', `--search_path=${name}`);
  } else {
    await run(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${empty ? 'template0' : TEST_TEMPLATE}`);
    url.pathname = name;
  }
  const database = await connect(url.href, options);
  if (outside && !empty) await migrate(database);

  const closePool = database.close.bind(database);
  database.close = async () => {
    await closePool();
    await run(
      serverUrl,
      outside ? `DROP SCHEMA IF EXISTS ${name} CASCADE` : `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`,
    );
  };
  return database;
}

/** Runs one statement on a connection of its own. */
export async function run(url, statement) {
  const database = await connect(url);
  return database.arrays(statement).finally(() => database.close());
}
