import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { badInput } from '../../engine/refusal.js';
import type { Database, Transaction } from '../database.js';
import { findInstalled, knownMigrations, pendingMigrations, readInstalled } from '../migrate.js';
import { END_OF_TABLE, FORMAT, VERSION, type Header } from './format.js';
import { copyTarget, countContents, describeTables, PATIENCE_MS, type Contents } from './tables.js';

/** Exports are large, expire soon and can be asked for again, so their tables are written empty. */
const LEFT_EMPTY = ['export_runs', 'exports', 'export_chunks'];

/** Writes every Tidemark table as it stood at one moment, holding up no reader or writer. */
export async function writeBackup(database: Database, output: Writable): Promise<Contents> {
  const installed = await findInstalled(database);
  if (!installed) throw badInput('This database holds no Tidemark data. Check --database-url or --data.');
  pendingMigrations(await knownMigrations(), installed);

  return database.transaction(
    async (transaction) => {
      // On Citus, one connection to each worker means one moment for each organisation.
      await transaction.query(
        'SET LOCAL datestyle = ISO; SET LOCAL citus.multi_shard_modify_mode = sequential',
      );
      const contents = await countContents(transaction);
      const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 1 << 18 });
      await pipeline(backupText(transaction), gzip, output);
      return contents;
    },
    { consistent: true, patienceMs: PATIENCE_MS },
  );
}

async function* backupText(transaction: Transaction): AsyncIterable<string | Buffer> {
  const { migrations, tables: names } = await readInstalled(transaction);
  const tables = await describeTables(transaction, names);
  yield `${JSON.stringify({ format: FORMAT, version: VERSION, migrations, tables } satisfies Header)}\n`;
  for (const table of tables) {
    if (!LEFT_EMPTY.includes(table.name)) yield* transaction.copyOut(`COPY ${copyTarget(table)} TO STDOUT`);
    yield END_OF_TABLE;
  }
}
