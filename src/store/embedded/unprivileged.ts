import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { chmodSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { unavailable } from '../connection/failures.js';

const NOBODY = 65534;
const IN_NAMESPACE = ['unshare', '--user', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`];
const PASSING_FOLDERS = [
  ...['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'],
  ...['--securebits=+no_setuid_fixup', '--inh-caps=+dac_override', '--ambient-caps=+dac_override'],
];

/**
 * Starts one of PostgreSQL's programs on a cluster. They refuse to run as root, and a plain change of user
 * cannot reach a folder under a private parent. So root's cluster is run in a user namespace, where root goes
 * by another number. Where that is not allowed, as in Docker, it is given to `nobody`, who keeps root's right
 * to pass through folders. Root runs another user's cluster as that user.
 */
export function spawnUnprivileged(cluster: string, command: string[], options: SpawnOptions): ChildProcess {
  const run = ([program, ...rest]: string[], identity?: SpawnOptions) =>
    // The caller's PG* variables and locale are meant for other databases.
    spawn(program, rest, { ...options, ...identity, cwd: '/', env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  const succeeds = ([program, ...rest]: string[]) => spawnSync(program, rest).status === 0;
  const reach = ['test', '-w', cluster, '-a', '-x', command[0]];

  if (process.geteuid?.() !== 0) return run(command);

  const { uid, gid } = statSync(cluster);
  if (uid === 0 && succeeds([...IN_NAMESPACE, ...reach])) return run([...IN_NAMESPACE, ...command]);

  const dataDir = dirname(cluster);
  const rootsFolder = statSync(dataDir).uid === 0;
  if (uid !== 0 && !(uid === NOBODY && rootsFolder)) return run(command, { uid, gid });

  if (rootsFolder && succeeds([...PASSING_FOLDERS, ...reach])) {
    // Other processes of `nobody` must not get in, and borrow the right.
    chmodSync(dataDir, 0o700);
    if (uid === NOBODY || succeeds(['chown', '-R', `${NOBODY}:${NOBODY}`, cluster])) {
      return run([...PASSING_FOLDERS, ...command]);
    }
  }
  throw unavailable('PostgreSQL does not run as root. Run Tidemark as another user, or give --database-url.');
}
