import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmod, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from './database.js';
import { eventually } from './eventually.js';
import { scratchFolder } from './scratch-folder.js';
import { startWire } from './wire.js';

const NOBODY = 65534;
const env = { PATH: `${process.env.PATH}:/usr/sbin` };

/** `test`, except on a machine with no PgBouncer. In CI there must be one. */
export const testWithPgBouncer =
  process.env.CI || spawnSync('pgbouncer', ['--version'], { env }).status === 0 ? test : test.skip;

/** A real PgBouncer in transaction mode, in front of a local test database. */
export async function startPgBouncer(databaseUrl) {
  // PgBouncer will not run as root, and as another user it could not reach the database's private socket.
  const wire = await startWire(databaseUrl);
  const folder = await scratchFolder();
  const { port, pathname, username } = new URL(wire.url);
  const config = join(folder.path, 'pgbouncer.ini');
  await writeFile(
    config,
    [
      '[databases]',
      `pooled = host=127.0.0.1 port=${port} dbname=${pathname.slice(1)} user=${username}`,
      '[pgbouncer]',
      `unix_socket_dir = ${folder.path}`,
      'auth_type = any',
      'pool_mode = transaction',
      'default_pool_size = 6',
      'server_login_retry = 0.1',
      // Each transaction meets another session than the last, which shows up any reliance on one.
      'server_round_robin = 1',
    ].join('\n'),
  );
  await Promise.all([chmod(folder.path, 0o777), chmod(config, 0o644)]);
  const identity = process.geteuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const child = spawn('pgbouncer', [config], { env, cwd: '/', stdio: 'ignore', ...identity });
  const exited = once(child, 'exit');
  const url = `postgres://${username}@localhost:6432/pooled?host=${folder.path}`;
  await eventually(() => run(url, 'SELECT'));
  return {
    url,
    wire,
    async close() {
      child.kill('SIGKILL');
      await exited;
      await Promise.all([wire.close(), folder.close()]);
    },
  };
}
