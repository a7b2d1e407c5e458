import { randomBytes } from 'node:crypto';
import { eventFromInput } from '../../dist/engine/log/event-input.js';
import { build } from '../../dist/jobs/builder.js';
import { connect } from '../../dist/store/database.js';
import { LogWriter } from '../../dist/store/log-writer.js';
import { migrate } from '../../dist/store/migrate.js';
import { DEFAULT_ORGANISATION, findOrganisation } from '../../dist/store/organisations.js';
import { readBuilderLag } from '../../dist/store/progress.js';

const EVENTS_PER_COMMIT = 10_000;

/** One database, which holds Tidemark's tables and the peer's side by side. */
class Dataset {
  constructor(name, url) {
    this.name = name;
    this.url = url;
  }

  async open() {
    this.database = await connect(this.url);
    await migrate(this.database);
    this.org = await findOrganisation(this.database, DEFAULT_ORGANISATION);
    return this;
  }

  /** Records an iterable of `EventInput`s, whose instants may be in milliseconds. */
  async record(inputs) {
    const writer = new LogWriter(this.database, this.org);
    let events = [];
    let committing;
    for (const input of inputs) {
      if (events.push(eventFromInput(input)) % 500 === 0) await new Promise(setImmediate);
      if (events.length < EVENTS_PER_COMMIT) continue;
      await committing;
      committing = writer.record(events);
      events = [];
    }
    await committing;
    return writer.record(events);
  }

  /** The same for millions of events. The index by key is made afterwards, as the peers' indexes are. */
  async load(inputs) {
    const [{ definition }] = await this.sql(
      `SELECT pg_get_indexdef('events_by_key'::regclass) AS definition`,
    );
    await this.sql('DROP INDEX events_by_key');
    await this.record(inputs);
    await this.sql(`SET LOCAL maintenance_work_mem = '1GB'; ${definition}`);
  }

  build() {
    return build(this.database, this.org);
  }

  /** Runs set-up statements, planned as they would be for anyone's connection. */
  sql(statements) {
    return this.database.query(`SET LOCAL enable_seqscan = on; SET LOCAL work_mem = '256MB'; ${statements}`);
  }

  /** Does now what PostgreSQL would otherwise do in the middle of a measurement. */
  async settle() {
    await this.database.query('VACUUM ANALYZE');
    await this.database.query('CHECKPOINT');
  }
}

export class Datasets {
  #open = new Map();

  constructor(server, scale) {
    this.server = server;
    this.scale = scale;
  }

  /** Fills a data set the first time that it is asked for. It gets its name only once it is complete. */
  async shared(label, fill) {
    const name = `${label}_${this.scale}`.replace(/\W/g, '_');
    if (this.#open.has(name)) return this.#open.get(name);
    if ((await this.server.query('SELECT FROM pg_database WHERE datname = $1', [name])).length === 0) {
      console.error(`Making the data set "${label}"...`);
      const data = await this.scratch();
      await fill(data);
      await data.build();
      await data.settle();
      await data.database.close();
      await this.server.query(`ALTER DATABASE ${data.name} RENAME TO ${name}`);
    }
    const kept = await this.#connect(name);
    this.#open.set(name, kept);
    // A migration may have dropped the snapshots of a data set from an earlier run.
    if ((await readBuilderLag(kept.database)) > 0) await kept.build().then(() => kept.settle());
    return kept;
  }

  async scratch(original) {
    const name = `scratch_${randomBytes(4).toString('hex')}`;
    await original?.database.close();
    await this.server.query(
      `CREATE DATABASE ${name} TEMPLATE ${original?.name ?? 'template0'} STRATEGY file_copy`,
    );
    await original?.open();
    return this.#connect(name);
  }

  async drop(data) {
    await data.database.close();
    await this.server.query(`DROP DATABASE ${data.name} WITH (FORCE)`);
  }

  async close() {
    for (const data of this.#open.values()) await data.database.close();
  }

  #connect(name) {
    const url = new URL(this.server.url);
    url.pathname = name;
    return new Dataset(name, url.href).open();
  }
}
