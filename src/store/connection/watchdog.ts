import pg from 'pg';
import type { Connection } from './connection.js';
import { sqlState } from './failures.js';
import { ON_CITUS } from './settings.js';

/**
 * PostgreSQL's own timeouts do not fire while it waits for the rest of a message or a COPY, or for a client
 * to read. So whoever is held up ends a Tidemark transaction that has been stuck that way past its patience.
 * On Citus the locks are on the workers, where we cannot see who holds up whom.
 */
const END_FROZEN_WRITERS = `
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE usename = current_user AND datname = current_database()
    AND wait_event IN ('ClientRead', 'ClientWrite')
    AND clock_timestamp() - state_change > substring(application_name FROM '^tidemark (\\d+ms)$')::interval
    AND (${ON_CITUS} OR pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock'))`;

/** The backends that are working, or were a moment ago, so that their answer may be on its way. */
const WORKING = `
  SELECT pid FROM pg_stat_activity
  WHERE pid = ANY($1) AND (state NOT LIKE 'idle%' OR clock_timestamp() - state_change < $2::interval)`;

/**
 * Looks into statements that take long, over a connection of its own. A slow statement may take as long as it
 * needs. One that waits on a silent database, a lost connection or a frozen writer is not left to hang.
 */
export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  #seen = new Map<Connection, number>();
  #looking = false;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly connections: ReadonlyMap<unknown, Connection>,
    private readonly timeoutMs: number,
  ) {
    this.#timer = setInterval(() => void this.#look(), timeoutMs / 4).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #look(): Promise<void> {
    if (this.#looking) return;
    const seen = this.#seen;
    const stillWaiting = (connection: Connection) =>
      connection.waiting > 0 && connection.statements === seen.get(connection);
    const all = [...this.connections.values()];
    const slow = all.filter(stillWaiting);
    this.#seen = new Map(all.map((connection) => [connection, connection.statements]));
    if (slow.length === 0) return;

    this.#looking = true;
    const lost = await this.#findLost(slow);
    for (const connection of lost.filter(stillWaiting)) connection.cut(new Error('The database went silent'));
    this.#looking = false;
  }

  async #findLost(slow: Connection[]): Promise<Connection[]> {
    const client = new pg.Client({ ...this.config, query_timeout: this.timeoutMs }).on('error', () => {});
    try {
      await client.connect();
      await client.query(END_FROZEN_WRITERS);
      const direct = slow.filter(({ backendPid }) => backendPid !== undefined);
      const pids = direct.map(({ backendPid }) => backendPid);
      const { rows } = await client.query<{ pid: number }>(WORKING, [pids, `${this.timeoutMs}ms`]);
      return direct.filter(({ backendPid }) => !rows.some(({ pid }) => pid === backendPid));
    } catch (error) {
      // A database that turns us away is at least alive.
      return sqlState(error) ? [] : slow;
    } finally {
      void client.end();
    }
  }
}
