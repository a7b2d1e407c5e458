import { readdir, readFile } from 'node:fs/promises';
import { badInput } from '../engine/refusal.js';
import { sqlState } from './connection/failures.js';
import type { Database, Sql, Transaction } from './database.js';

const FOLDER = new URL('../../migrations/', import.meta.url);
const UNDEFINED_TABLE = '42P01';
/** "tidemark" in ASCII. */
const LOCK = `x'746964656d61726b'::bigint`;

/** Brings the database up to this release, all or nothing. Returns the migrations that it applied. */
export async function migrate(database: Database): Promise<string[]> {
  const known = await knownMigrations();
  const applied = await appliedMigrations(database).catch((error) => {
    if (sqlState(error) === UNDEFINED_TABLE) return [];
    throw error;
  });
  if (pending(known, applied).length === 0) return [];
  return database.transaction((transaction) => applyMigrations(transaction, known));
}

/** The migrations of this release, in order. */
export async function knownMigrations(): Promise<string[]> {
  const files = await readdir(FOLDER);
  return files.flatMap((file) => /^(.+)\.sql$/.exec(file)?.[1] ?? []).sort();
}

export async function appliedMigrations(sql: Sql): Promise<string[]> {
  return (await sql.arrays<[string]>('SELECT name FROM tidemark_migrations ORDER BY name')).flat();
}

/** Applies those of `names` that the database lacks. Others who try wait until the transaction ends. */
export async function applyMigrations(transaction: Transaction, names: string[]): Promise<string[]> {
  await requireUtf8(transaction);
  await transaction.query(
    `SELECT pg_advisory_xact_lock(${LOCK});
     CREATE TABLE IF NOT EXISTS tidemark_migrations (
       name text COLLATE "C" PRIMARY KEY,
       applied_at timestamptz NOT NULL DEFAULT now()
     )`,
  );
  const missing = pending(names, await appliedMigrations(transaction));
  for (const name of missing) {
    await transaction.query(await readFile(new URL(`${name}.sql`, FOLDER), 'utf8'));
    await transaction.query('INSERT INTO tidemark_migrations (name) VALUES ($1)', [name]);
  }
  return missing;
}

function pending(known: string[], applied: string[]): string[] {
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    throw badInput(`The database is from a newer release (it has migration ${unknown}). Upgrade Tidemark.`);
  }
  return known.filter((name) => !applied.includes(name));
}

async function requireUtf8(sql: Sql): Promise<void> {
  const [[encoding]] = await sql.arrays<[string]>('SHOW server_encoding');
  if (encoding === 'UTF8') return;
  throw badInput(
    `The database's encoding is ${encoding}, and Tidemark needs UTF8. Create one with: createdb -E UTF8 -T template0 NAME`,
  );
}
