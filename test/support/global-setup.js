import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { connect } from '../../dist/store/database.js';
import { EmbeddedPostgres } from '../../dist/store/embedded/embedded-postgres.js';
import { migrate } from '../../dist/store/migrate.js';
import globalTeardown from './global-teardown.js';

/** Kept between runs, which saves initdb. */
const DATA_DIR = fileURLToPath(new URL('../../.tidemark-test', import.meta.url));

/** Starts one PostgreSQL for the run, with a migrated template that each test's database is cloned from. */
export default async function globalSetup() {
  const embedded = await EmbeddedPostgres.join(DATA_DIR, { fsync: 'off', shared_buffers: '128MB' });
  const template = `test_${randomBytes(4).toString('hex')}`;
  globalThis.testServer = { embedded, template };
  process.env.TEST_SERVER_URL = embedded.url;
  process.env.TEST_TEMPLATE = template;

  const server = await connect(embedded.url);
  await server.query(`CREATE DATABASE ${template}`);
  await server.close();
  const database = await connect(embedded.url.replace('/postgres?', `/${template}?`));
  try {
    await migrate(database).finally(() => database.close());
  } catch (error) {
    await globalTeardown();
    throw error;
  }
}
