import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { sqlState, unavailable } from '../connection/failures.js';
import { Cluster, USER } from './cluster.js';
import { beforeFatalSignal } from './fatal-signals.js';
import type { Settings } from './server-settings.js';
import { socketFolder, type SocketFolder } from './socket-folder.js';

const PRESENCE_LOCK = 1;
const MAX_LAUNCHES = 12;
/** Recovery after a crash may have gigabytes of log to replay. */
const START_TIMEOUT_MS = 300_000;
const ANSWER_TIMEOUT_MS = 10_000;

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
  #forgetSignals: (() => void) | undefined;

  /** `settings` count only if this member starts the server. */
  static async join(dataDir: string, settings: Settings = {}): Promise<EmbeddedPostgres> {
    if (process.platform === 'win32') {
      throw unavailable('The embedded database needs Linux, macOS or WSL. Give --database-url.');
    }
    const cluster = new Cluster(resolve(dataDir), settings);
    await cluster.create();
    const member = new EmbeddedPostgres(cluster, await socketFolder(cluster.path));
    try {
      member.#presence = Promise.resolve(await member.#enter());
      member.#forgetSignals = beforeFatalSignal(() => member.leave());
      return member;
    } catch (error) {
      await member.leave();
      throw error;
    }
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly socket: SocketFolder,
  ) {
    this.url = `postgres://${USER}@localhost:5432/postgres?host=${encodeURIComponent(socket.path)}&sslmode=disable`;
  }

  leave(): Promise<void> {
    return (this.#left ??= this.#leave());
  }

  async #leave(): Promise<void> {
    this.#forgetSignals?.();
    const client = await this.#presence;
    if (client) {
      const alone = await client
        .query(`SELECT pg_advisory_unlock_shared(${PRESENCE_LOCK})`)
        .then(() => client.query(`SELECT WHERE pg_try_advisory_lock(${PRESENCE_LOCK})`))
        .catch(() => undefined);
      if (alone?.rowCount) await this.cluster.stop();
      await client.end();
    }
    await this.socket.release();
  }

  async #enter(): Promise<pg.Client> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (let launches = 0; Date.now() < deadline; await sleep(5 * 2 ** launches)) {
      const client = new pg.Client({
        connectionString: this.url,
        connectionTimeoutMillis: ANSWER_TIMEOUT_MS,
        query_timeout: ANSWER_TIMEOUT_MS,
      }).on('error', () => {});
      try {
        await client.connect();
        await client.query(`SELECT pg_advisory_lock_shared(${PRESENCE_LOCK})`);
        return client.once('end', () => {
          if (!this.#left) this.#presence = this.#reenter();
        });
      } catch (error) {
        await client.end();
        const state = sqlState(error);
        // Class 57 is a server that is starting or stopping. Any other answer will not change by waiting.
        if (state && !state.startsWith('57')) throw this.cluster.failure((error as Error).message);
        if (state || this.cluster.running) continue;
      }
      // A few tries are always worth it: a member who left may have stopped the server that we launched.
      if (this.#left || launches === MAX_LAUNCHES || (launches > 2 && !this.cluster.inTheWay)) break;
      launches++;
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
