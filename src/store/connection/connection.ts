import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import copyStreams from 'pg-copy-streams';
import type { Chunks, Transaction, TransactionOptions } from '../database.js';
import { lostConnection, passingFailure } from './failures.js';
import { applySettings, PATIENCE_MS } from './settings.js';
import { Statement, type Prepared } from './statement.js';

const LOCAL_SETTINGS = `SELECT WHERE ${applySettings('transaction')}`;
const MAX_PREPARED = 1000;

/**
 * One connection. Straight to PostgreSQL, it keeps its settings and prepared statements. Through a pooler,
 * where each transaction may meet another session, it sends the settings each time and prepares nothing.
 */
export class Connection implements Transaction {
  /** The process at the other end, unless a pooler is in between. */
  backendPid: number | undefined;
  /** Set once the connection must not be used again. */
  failure: Error | undefined;
  /** How many statements are out, and how many have been: what the watchdog looks at. */
  waiting = 0;
  statements = 0;
  #inTransaction = false;
  #failedStatement = false;
  readonly #prepared = new Map<string, Prepared>();

  constructor(readonly client: pg.Client) {
    client.on('error', (error) => (this.failure ??= lostConnection(error)));
  }

  /** A pooler greets its clients with a process id of its own making, which gives it away. */
  async greet(): Promise<void> {
    const { processID } = this.client as unknown as { processID: number };
    const direct = await this.query(
      `SELECT WHERE CASE WHEN pg_backend_pid() = ${Number(processID)} THEN NOT ${applySettings('session')} END`,
    );
    if (direct.length > 0) this.backendPid = processID;
  }

  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return new Promise((resolve, reject) => this.run(text, values, undefined, resolve, reject));
  }

  arrays<Row extends unknown[]>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return new Promise((resolve, reject) => this.run(text, values, 'array', resolve, reject));
  }

  run<Row>(
    text: string,
    values: readonly unknown[] | undefined,
    rowMode: 'array' | undefined,
    resolve: (rows: Row[]) => void,
    reject: (error: unknown) => void,
  ): void {
    if (this.failure) return reject(this.failure);
    const direct = this.backendPid !== undefined;
    const call = {
      text,
      values,
      asArrays: rowMode === 'array',
      prepared: direct && values?.length ? this.#prepare(text) : undefined,
      preamble: direct || this.#inTransaction ? undefined : LOCAL_SETTINGS,
    };
    let settled = false;
    this.#begin();
    this.client.query(
      new Statement<Row>(call, this.client, (error, rows) => {
        if (settled) return;
        settled = true;
        this.waiting--;
        if (error) reject(this.#explain(error));
        else resolve(rows);
      }),
    );
  }

  async transaction<T>(
    work: (transaction: Transaction) => Promise<T>,
    options: TransactionOptions,
  ): Promise<T> {
    const patienceMs = Math.ceil(options.patienceMs ?? PATIENCE_MS);
    this.#inTransaction = true;
    try {
      // The name tells other servers' watchdogs how long to bear with us.
      await this.query(
        `BEGIN ISOLATION LEVEL ${options.consistent ? 'REPEATABLE READ' : 'READ COMMITTED'};
         SET LOCAL idle_in_transaction_session_timeout = ${patienceMs};
         SET LOCAL application_name = 'tidemark ${patienceMs}ms';
         ${this.backendPid === undefined ? LOCAL_SETTINGS : ''}`,
      );
      const result = await withHandle(this, work);
      // After a failed statement COMMIT would roll back without a word, where SELECT fails.
      await this.query(this.#failedStatement ? 'SELECT; COMMIT' : 'COMMIT');
      return result;
    } catch (error) {
      await this.query('ROLLBACK').catch((cause) => (this.failure ??= lostConnection(cause)));
      throw error;
    } finally {
      this.#inTransaction = this.#failedStatement = false;
    }
  }

  async copyIn(text: string, data: Chunks): Promise<void> {
    if (this.failure) throw this.failure;
    let sourceError: Error | undefined;
    async function* source() {
      try {
        yield* data;
      } catch (error) {
        sourceError = error as Error;
        throw error;
      }
    }
    this.#begin();
    try {
      await pipeline(source(), this.client.query(copyStreams.from(text)));
    } catch (error) {
      throw sourceError ?? this.#explain(error as Error);
    } finally {
      this.waiting = 0;
    }
  }

  async *copyOut(text: string): AsyncIterable<Buffer> {
    if (this.failure) throw this.failure;
    let ended = false;
    try {
      this.#begin();
      for await (const chunk of this.client.query(copyStreams.to(text))) {
        this.waiting = 0;
        yield chunk;
        this.#begin();
      }
      ended = true;
    } catch (error) {
      throw this.#explain(error as Error);
    } finally {
      this.waiting = 0;
      if (!ended) this.cut(new Error('COPY was not read to its end'));
    }
  }

  /** Drops the connection at once, which fails whatever is waiting on it. */
  cut(cause: Error): void {
    this.failure ??= lostConnection(cause);
    this.client.connection.stream.destroy();
  }

  #prepare(text: string): Prepared | undefined {
    let prepared = this.#prepared.get(text);
    if (!prepared && this.#prepared.size < MAX_PREPARED) {
      this.#prepared.set(text, (prepared = { name: `s${this.#prepared.size}` }));
    }
    return prepared;
  }

  #begin(): void {
    this.waiting++;
    this.statements++;
  }

  #explain(error: Error): Error {
    this.#failedStatement = true;
    const passing = passingFailure(error);
    if (passing) this.failure ??= passing;
    return this.failure ?? error;
  }
}

/** A straggler, such as the rest of a failed `Promise.all`, must not run outside its transaction or in another. */
async function withHandle<T>(
  connection: Connection,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  let ended = false;
  const open = () => {
    if (ended) throw new Error('The transaction has ended.');
    return connection;
  };
  try {
    return await work({
      query: async (text, values) => open().query(text, values),
      arrays: async (text, values) => open().arrays(text, values),
      copyIn: async (text, data) => open().copyIn(text, data),
      copyOut: (text) => open().copyOut(text),
    });
  } finally {
    ended = true;
  }
}
