import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import {
  access,
  appendFile,
  constants,
  mkdir,
  mkdtemp,
  open,
  readFile,
  rename,
  rm,
  stat,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { unavailable } from '../connection/failures.js';
import { findBinaries } from './binaries.js';
import { removeMisleadingLocks, serverPid } from './lock-file.js';
import { PRIVATE, tuning, type Settings } from './server-settings.js';
import { spawnUnprivileged } from './unprivileged.js';

export const USER = 'tidemark';
const MAX_LOG_BYTES = 8 << 20;

/** PostgreSQL's files under a data folder, and the server process that runs on them. */
export class Cluster {
  /** Only its owner can enter this folder, and the server's one socket is in it. */
  readonly path: string;
  readonly logPath: string;
  #launching = false;
  #logStart = 0;

  constructor(
    readonly dataDir: string,
    private readonly settings: Settings,
  ) {
    this.path = join(dataDir, 'postgres');
    this.logPath = join(dataDir, 'postgres.log');
  }

  /** Makes the cluster unless it is there. It appears whole or not at all, whoever else is making it. */
  async create(): Promise<void> {
    try {
      await makeFolder(this.dataDir);
      await access(`${this.dataDir}/`, constants.W_OK | constants.X_OK);
      if (existsSync(this.path)) return await access(this.path, constants.W_OK | constants.X_OK);
    } catch (error) {
      const cause = /^\w+: ([^,]+)/.exec((error as Error).message)?.[1];
      throw unavailable(
        `Cannot write to ${this.dataDir}: ${cause}. Choose another folder with --data.`,
        error,
      );
    }
    const initdb = join(await findBinaries(), 'initdb');
    const draft = await mkdtemp(`${this.path}-new-`);
    try {
      const options = [
        '-D',
        draft,
        '-U',
        USER,
        '-E',
        'UTF8',
        '--locale=C',
        '--auth-local=trust',
        '--auth-host=reject',
      ];
      const child = spawnUnprivileged(draft, [initdb, ...options], { stdio: ['ignore', 'ignore', 'pipe'] });
      const [errors] = await Promise.all([text(child.stderr!), once(child, 'close')]);
      if (child.exitCode !== 0) throw this.failure(errors);
      const lines = Object.entries(tuning()).map(([name, value]) => `${name} = '${value}'\n`);
      await appendFile(join(draft, 'postgresql.conf'), lines.join(''), { flush: true });
      await rename(draft, this.path).catch((error) => {
        if (!existsSync(this.path)) throw error;
      });
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  /** Launches a server that outlives this process. PostgreSQL's lock file lets only one of them run. */
  async launch(): Promise<void> {
    const major = Number(await readFile(join(this.path, 'PG_VERSION'), 'utf8'));
    const postgres = join(await findBinaries(major), 'postgres');
    const settings = Object.entries({ ...PRIVATE, ...this.settings });
    const options = settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    const logBytes = (await stat(this.logPath).catch(() => undefined))?.size ?? 0;
    removeMisleadingLocks(this.path);
    const log = await open(this.logPath, logBytes > MAX_LOG_BYTES ? 'w' : 'a', 0o600);
    try {
      this.#logStart = (await log.stat()).size;
      const child = spawnUnprivileged(this.path, [postgres, '-D', this.path, ...options], {
        detached: true,
        stdio: ['ignore', log.fd, log.fd],
      });
      child.unref();
      this.#launching = true;
      child.once('exit', () => (this.#launching = false));
      await once(child, 'spawn');
    } finally {
      await log.close();
    }
  }

  get running(): boolean {
    return this.#launching || serverPid(this.path) !== undefined;
  }

  /** A fast shutdown, which ends sessions and writes a checkpoint. */
  async stop(): Promise<void> {
    const pid = serverPid(this.path);
    if (pid === undefined) return;
    process.kill(pid, 'SIGINT');
    while (serverPid(this.path) === pid) await sleep(5);
  }

  /** After a crash the old server's processes take a moment to go, and until then a new one will not start. */
  get inTheWay(): boolean {
    return /lock file|pre-existing shared memory/.test(this.#recentLog());
  }

  /** What PostgreSQL last complained of, as one line. */
  failure(output = this.#recentLog()): Error {
    const lines = output.trim().split('\n');
    const line = lines.findLast((line) => /FATAL|PANIC|error:/.test(line)) ?? lines.at(-1)!;
    const cause = line.replace(/^.*?(FATAL|PANIC|error): +/, '');
    return unavailable(
      `The embedded database in ${this.dataDir} did not start: ${cause}. Put that right, or give --database-url.`,
    );
  }

  #recentLog(): string {
    return readFileSync(this.logPath).toString('utf8', this.#logStart);
  }
}

/** Node's own recursive mkdir never returns where a parent exists but can have no children, as under /proc. */
async function makeFolder(path: string): Promise<void> {
  if (existsSync(path)) return;
  await makeFolder(dirname(path));
  await mkdir(path, 0o700).catch((error) => {
    if (!existsSync(path)) throw error;
  });
}
