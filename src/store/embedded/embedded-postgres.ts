import { lutimes, mkdtemp, rm, symlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { unavailable } from '../connection/failures.js';
import { Cluster, USER, type Settings } from './cluster.js';

const PRESENCE_LOCK = 1;
/** After a crash the old server's processes take a moment to go, and until then a new one will not start. */
const MAX_LAUNCHES = 8;
/** Recovery after a crash may have gigabytes of log to replay. */
const START_TIMEOUT_MS = 300_000;
const HOUR_MS = 3_600_000;

/**
 * This process's share in the PostgreSQL of a data folder. The first to join starts it, the last to leave
 * stops it, and whoever is there restarts it if it dies.
 *
 * The database itself keeps count. Each member holds a shared lock on a connection of its own, which goes when
 * the member does, even by SIGKILL. Whoever can take the lock exclusively is alone, and holds it while the
 * server stops, so a newcomer waits, loses its connection and starts the server again.
 */
export class EmbeddedPostgres {
  readonly url: string;
  #presence: Promise<pg.Client | undefined> = Promise.resolve(undefined);
  #left: Promise<void> | undefined;
  readonly #keepLink: NodeJS.Timeout;

  static async join(dataDir: string, settings: Settings = {}): Promise<EmbeddedPostgres> {
    if (process.platform === 'win32') {
      throw unavailable('The embedded database needs Linux, macOS or WSL. Give --database-url.');
    }
    const cluster = new Cluster(resolve(dataDir), settings);
    await cluster.create();
    // A socket's path is limited to about 100 bytes, so it is reached through a short link.
    const link = join(await mkdtemp('/tmp/tidemark-'), 'db');
    await symlink(cluster.path, link);
    const member = new EmbeddedPostgres(cluster, link);
    try {
      member.#presence = Promise.resolve(await member.#enter());
      return member;
    } catch (error) {
      await member.leave();
      throw error;
    }
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly link: string,
  ) {
    this.url = `postgres://${USER}@localhost:5432/postgres?host=${link}&sslmode=disable`;
    // Systems clear away what has lain untouched in /tmp for some days.
    const touch = () => lutimes(link, new Date(), new Date()).catch(() => {});
    this.#keepLink = setInterval(() => void touch(), HOUR_MS).unref();
  }

  leave(): Promise<void> {
    return (this.#left ??= this.#leave());
  }

  async #leave(): Promise<void> {
    clearInterval(this.#keepLink);
    const client = await this.#presence;
    if (client) {
      const alone = await client
        .query(`SELECT pg_advisory_unlock_shared(${PRESENCE_LOCK})`)
        .then(() => client.query(`SELECT WHERE pg_try_advisory_lock(${PRESENCE_LOCK})`))
        .catch(() => undefined);
      if (alone?.rowCount) await this.cluster.stop();
      await client.end();
    }
    await rm(dirname(this.link), { recursive: true, force: true });
  }

  async #enter(): Promise<pg.Client> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (let launches = 0; Date.now() < deadline; await sleep(10 * 2 ** launches)) {
      const client = new pg.Client({ connectionString: this.url, options: ' ' }).on('error', () => {});
      try {
        await client.connect();
        await client.query(`SELECT pg_advisory_lock_shared(${PRESENCE_LOCK})`);
        return client.once('end', () => {
          if (!this.#left) this.#presence = this.#reenter();
        });
      } catch {
        await client.end();
      }
      if (this.cluster.running) continue;
      if (launches++ === MAX_LAUNCHES) break;
      await this.cluster.launch();
    }
    throw this.cluster.failure();
  }

  async #reenter(): Promise<pg.Client | undefined> {
    while (!this.#left) {
      const client = await this.#enter().catch(() => sleep(1000, undefined));
      if (client) return client;
    }
  }
}
