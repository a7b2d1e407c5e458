import { randomBytes } from 'node:crypto';
import { connect } from '../../src/store/database.js';

/** A database of the test's own, migrated unless `empty`. Closing it drops it. */
export async function createTestDatabase({ empty = false, ...options } = {}) {
  const { TEST_SERVER_URL, TEST_TEMPLATE } = process.env;
  const name = `${TEST_TEMPLATE}_${randomBytes(4).toString('hex')}`;
  await onServer(`CREATE DATABASE ${name} TEMPLATE ${empty ? 'template0' : TEST_TEMPLATE}`);
  const url = new URL(TEST_SERVER_URL);
  url.pathname = name;
  const database = await connect(url.href, options);
  const closePool = database.close.bind(database);
  database.close = async () => {
    await closePool();
    await onServer(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
  };
  return database;
}

async function onServer(statement) {
  const server = await connect(process.env.TEST_SERVER_URL);
  try {
    await server.query(statement);
  } finally {
    await server.close();
  }
}
