import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const LOCK_FILES = ['postmaster.pid', '.s.PGSQL.5432.lock'];

/** The process that serves a cluster, if one does. */
export function serverPid(cluster: string): number | undefined {
  const pid = livePid(join(cluster, LOCK_FILES[0]));
  return pid !== undefined && isServer(pid) ? pid : undefined;
}

/**
 * PostgreSQL clears a lock file whose process is gone, but believes one whose number is in use. After a
 * container restarts it often is, by something else, and a killed server that nobody reaps keeps its number.
 */
export function removeMisleadingLocks(cluster: string): void {
  for (const file of LOCK_FILES.map((name) => join(cluster, name))) {
    const pid = livePid(file);
    if (pid !== undefined && !isServer(pid)) rmSync(file, { force: true });
  }
}

function livePid(lockFile: string): number | undefined {
  try {
    const pid = parseInt(readFileSync(lockFile, 'utf8'));
    return pid > 0 && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** A system without /proc gets the benefit of the doubt. */
function isServer(pid: number): boolean {
  try {
    return /^[^\0]*\/postgres\0/.test(readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
  } catch {
    return !existsSync('/proc/self');
  }
}
