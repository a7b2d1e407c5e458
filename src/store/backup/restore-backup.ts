import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { badInput } from '../../engine/refusal.js';
import { sqlState } from '../connection/failures.js';
import type { Database, Transaction } from '../database.js';
import {
  applyMigrations,
  knownMigrations,
  lockSchema,
  pendingMigrations,
  readInstalled,
} from '../migrate.js';
import { BackupReader, damaged, type Header } from './format.js';
import { copyTarget, countContents, describeTables, PATIENCE_MS, quoted, type Contents } from './tables.js';

const DEADLOCK = '40P01';
const MAX_ATTEMPTS = 10;

/**
 * Loads a backup, all or nothing. It goes into the schema of the release that made it, and is migrated from
 * there. A database that holds any Tidemark data is refused, unless `replace`.
 */
export async function restoreBackup(
  database: Database,
  input: Readable,
  { replace = false } = {},
): Promise<Contents> {
  // An error of either stream reaches the reader.
  const text = pipeline(input, createGunzip({ chunkSize: 1 << 18 }), () => {});
  try {
    const reader = new BackupReader(text);
    const header = await reader.header();
    const known = await knownMigrations();
    pendingMigrations(known, header, 'backup');
    let loading = false;
    const restore = async (transaction: Transaction) => {
      await makeRoom(transaction, known, header, replace);
      loading = true;
      await applyMigrations(transaction, header.migrations);
      await load(transaction, header, reader);
      await applyMigrations(transaction, known);
      return countContents(transaction);
    };
    for (let attempt = 1; ; attempt++) {
      try {
        return await database.transaction(restore, { patienceMs: PATIENCE_MS });
      } catch (error) {
        // Locking every table can deadlock with a server that is still at work.
        if (loading || attempt === MAX_ATTEMPTS || sqlState((error as Error).cause) !== DEADLOCK) throw error;
      }
    }
  } finally {
    text.destroy();
  }
}

async function makeRoom(
  transaction: Transaction,
  known: string[],
  backup: Header,
  replace: boolean,
): Promise<void> {
  const installed = await lockSchema(transaction);
  pendingMigrations(known, installed);
  if (installed.tables.length === 0) return;

  const tables = quoted(installed.tables);
  if (!replace) {
    // Writers wait from here on, so that nothing arrives between the look and the load.
    await transaction.query(`LOCK ${tables} IN SHARE MODE`);
    for (const table of installed.tables) {
      if ((await transaction.query(`SELECT 1 FROM ${quoted([table])} LIMIT 1`)).length === 0) continue;
      throw badInput(
        'The database already holds Tidemark data. Restore into an empty one, or replace it all with --force.',
      );
    }
  }
  const ahead = installed.migrations.some((name) => !backup.migrations.includes(name));
  await transaction.query(
    ahead ? `DROP TABLE ${tables}; TRUNCATE tidemark_migrations` : `TRUNCATE ${tables}`,
  );
}

async function load(transaction: Transaction, header: Header, reader: BackupReader): Promise<void> {
  const names = (await readInstalled(transaction)).tables;
  const tables = await describeTables(transaction, names);
  if (JSON.stringify(tables) !== JSON.stringify(header.tables)) throw damaged();

  for (const table of tables) {
    await transaction.copyIn(`COPY ${copyTarget(table)} FROM STDIN`, reader.rows()).catch((error) => {
      // Damage can reach PostgreSQL, as bad data or a broken constraint, before the checksum shows it.
      throw /^2[23]/.test(sqlState(error) ?? '') ? damaged() : error;
    });
  }
  await reader.end();
  await transaction.query(`ANALYZE ${quoted(names)}`);
}
