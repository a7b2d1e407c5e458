import { randomBytes } from 'node:crypto';
import { connect } from '../../src/store/database.js';
import { findInstalled, migrate } from '../../src/store/migrate.js';
import { eventually } from './eventually.js';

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

/** Resolves once a statement is waiting for a lock, which on Citus is on a worker. */
export async function lockAwaited(database) {
  const activity = (await findInstalled(database)).hasCitus ? 'citus_stat_activity' : 'pg_stat_activity';
  const waiting = `SELECT FROM ${activity} WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await eventually(async () => (await database.query(waiting)).length > 0);
}
