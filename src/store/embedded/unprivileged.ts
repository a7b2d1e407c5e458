import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { statSync } from 'node:fs';
import { unavailable } from '../connection/failures.js';

const NOBODY = 65534;

/**
 * Starts one of PostgreSQL's programs on a cluster. They refuse to run as root, and a plain change of user
 * cannot reach a folder under a private parent. So root's cluster is run in a user namespace, where root goes
 * by another number. Where that is not allowed, as in Docker, the cluster is given to `nobody`, who keeps
 * root's right to pass through folders. Root runs another user's cluster as that user.
 */
export function spawnUnprivileged(cluster: string, command: string[], options: SpawnOptions): ChildProcess {
  const run = ([program, ...rest]: string[], identity?: SpawnOptions) =>
    // The caller's PG* variables and locale are meant for other databases.
    spawn(program, rest, { ...options, ...identity, cwd: '/', env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  const works = ([program, ...rest]: string[]) =>
    spawnSync(program, [...rest, 'test', '-w', cluster, '-a', '-x', command[0]]).status === 0;

  if (process.geteuid?.() !== 0) return run(command);

  if (statSync(cluster).uid === 0) {
    const namespace = ['unshare', '--user', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`];
    if (works(namespace)) return run([...namespace, ...command]);
    if (spawnSync('chown', ['-R', `${NOBODY}:${NOBODY}`, cluster]).status !== 0) {
      throw unavailable(
        'PostgreSQL does not run as root. Run Tidemark as another user, or give --database-url.',
      );
    }
  }
  const { uid, gid } = statSync(cluster);
  const passingFolders = [
    ...['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups', '--securebits=+no_setuid_fixup'],
    ...['--inh-caps=+dac_override', '--ambient-caps=+dac_override'],
  ];
  // Only a cluster that root gave away gets the right: its owner could otherwise borrow it.
  return uid === NOBODY && works(passingFolders)
    ? run([...passingFolders, ...command])
    : run(command, { uid, gid });
}
