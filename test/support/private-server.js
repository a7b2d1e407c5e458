import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/store/database.js';
import { EmbeddedPostgres } from '../../src/store/embedded/embedded-postgres.js';
import { migrate } from '../../src/store/migrate.js';
import { eventually } from './eventually.js';
import { scratchFolder } from './scratch-folder.js';

const SMALL = { shared_buffers: '32MB', max_connections: 100 };

/** A migrated PostgreSQL of the test's own, for what would disturb others. It restarts when it is killed. */
export async function startPrivateServer(settings) {
  const server = await startIn(await scratchFolder(), { ...SMALL, ...settings });
  await migrate(server.database);
  return server;
}

/**
 * A private server and a streaming replica of it, each as `{ url, database }`. The replica falls behind from
 * `pause()` until `resume()`.
 */
export async function startReplicatedServer() {
  const first = await startPrivateServer();
  await first.stop();
  const copy = await scratchFolder();
  execFileSync('cp', ['-Rp', first.cluster, copy.path]);
  writeFileSync(join(copy.path, 'postgres/standby.signal'), '');
  const primary = await startIn(first.folder, SMALL);
  const source = `host=${new URL(primary.url).searchParams.get('host')} user=tidemark`;
  const replica = await startIn(copy, { ...SMALL, primary_conninfo: source });
  const holds = (condition, values) =>
    eventually(async () => (await replica.database.query(`SELECT WHERE ${condition}`, values)).length > 0);

  async function catchUp() {
    const [[lsn]] = await primary.database.arrays('SELECT pg_current_wal_flush_lsn()');
    await holds('pg_last_wal_replay_lsn() >= $1', [lsn]);
  }
  return {
    primary,
    replica,
    /** Waits until the replica has all that the primary has committed. */
    catchUp,
    async pause() {
      await catchUp();
      await replica.database.query('SELECT pg_wal_replay_pause()');
      await holds(`pg_get_wal_replay_pause_state() = 'paused'`);
    },
    resume: () => replica.database.query('SELECT pg_wal_replay_resume()'),
    /** Makes the replica a primary of its own, which lacks whatever the first one commits from now on. */
    async promote() {
      await catchUp();
      await replica.database.query('SELECT pg_promote()');
    },
    close: () => replica.close().then(() => primary.close()),
  };
}

async function startIn(folder, settings) {
  const embedded = await EmbeddedPostgres.join(folder.path, settings);
  const database = await connect(embedded.url);
  const cluster = join(folder.path, 'postgres');
  const stop = () => database.close().then(() => embedded.leave());
  return {
    url: embedded.url,
    database,
    folder,
    cluster,
    stop,
    close: () => stop().then(folder.close),
  };
}
