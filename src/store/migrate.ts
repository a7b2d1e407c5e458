import { readdir, readFile } from 'node:fs/promises';
import { badInput } from '../engine/refusal.js';
import { distributeTables } from './citus.js';
import { sqlState } from './connection/failures.js';
import type { Database, Sql, Transaction } from './database.js';

const FOLDER = new URL('../../migrations/', import.meta.url);
const UNDEFINED_TABLE = '42P01';
/** "tidemark" in ASCII. */
const LOCK = `x'746964656d61726b'::bigint`;
const TABLES_IN_SCHEMA = `
  SELECT relname::text FROM pg_class
  WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind = 'r'
  ORDER BY oid`;

/** What Tidemark has put in a database, which may hold other people's tables too. */
export interface Installed {
  migrations: string[];
  /** In the order they were made, so a table comes after those that it refers to. */
  tables: string[];
  hasCitus: boolean;
}

/** Brings the database up to this release, all or nothing. Returns the migrations that it applied. */
export async function migrate(database: Database): Promise<string[]> {
  const known = await knownMigrations();
  const installed = await findInstalled(database);
  if (installed && !installed.hasCitus && pendingMigrations(known, installed).length === 0) return [];
  return database.transaction((transaction) => applyMigrations(transaction, known)).catch(explain);
}

/** Tidemark's table names are taken, or its user may not make them. */
function explain(error: Error): never {
  if (!['42P07', '42501', '3F000'].includes(sqlState(error) ?? '')) throw error;
  throw badInput(
    `Cannot migrate: ${error.message}. Give Tidemark a database or a schema of its own, and the right to create tables there.`,
  );
}

/** The migrations of this release, in order. */
export async function knownMigrations(): Promise<string[]> {
  const files = await readdir(FOLDER);
  return files.flatMap((file) => /^(.+)\.sql$/.exec(file)?.[1] ?? []).sort();
}

/** Undefined for a database that was never migrated. */
export function findInstalled(database: Database): Promise<Installed | undefined> {
  return readInstalled(database).catch((error) => {
    if (sqlState(error) === UNDEFINED_TABLE) return undefined;
    throw error;
  });
}

export async function readInstalled(sql: Sql): Promise<Installed> {
  const [installed] = await sql.query<Installed>(
    `SELECT ARRAY(SELECT name FROM tidemark_migrations ORDER BY name) AS migrations,
       ARRAY(SELECT made FROM tidemark_migrations, unnest(tables) WITH ORDINALITY AS t (made, place)
             WHERE to_regclass(quote_ident(made)) IS NOT NULL ORDER BY name, place) AS tables,
       EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS "hasCitus"`,
  );
  return installed;
}

/** Takes the right to change the schema. Others who ask for it wait until the transaction ends. */
export async function lockSchema(transaction: Transaction): Promise<Installed> {
  await requireUtf8(transaction);
  await transaction.query(
    `SELECT pg_advisory_xact_lock(${LOCK});
     SET LOCAL enable_seqscan = on;
     SET LOCAL citus.multi_shard_modify_mode = sequential;
     CREATE TABLE IF NOT EXISTS tidemark_migrations (
       name text COLLATE "C" PRIMARY KEY,
       tables text[] NOT NULL,
       applied_at timestamptz NOT NULL DEFAULT now()
     )`,
  );
  return readInstalled(transaction);
}

/** Applies those of `names` that the database lacks, noting the tables that each makes. */
export async function applyMigrations(transaction: Transaction, names: string[]): Promise<string[]> {
  const installed = await lockSchema(transaction);
  const pending = pendingMigrations(names, installed);
  for (const name of pending) {
    const before = (await transaction.arrays<[string]>(TABLES_IN_SCHEMA)).flat();
    for (const statement of await statementsOf(name)) await transaction.query(statement);
    const after = (await transaction.arrays<[string]>(TABLES_IN_SCHEMA)).flat();
    const made = after.filter((table) => !before.includes(table));
    await transaction.query('INSERT INTO tidemark_migrations (name, tables) VALUES ($1, $2)', [name, made]);
  }
  if (installed.hasCitus) await distributeTables(transaction, (await readInstalled(transaction)).tables);
  return pending;
}

/** Those of `known` that a database or a backup lacks. Refuses one that has others. */
export function pendingMigrations(
  known: string[],
  { migrations }: { migrations: string[] },
  what = 'database',
): string[] {
  const unknown = migrations.find((name) => !known.includes(name));
  if (unknown) {
    throw badInput(`The ${what} is from a newer release (it has migration ${unknown}). Upgrade Tidemark.`);
  }
  return known.filter((name) => !migrations.includes(name));
}

/**
 * In a migration, a semicolon at the end of a line ends a statement. They are sent one at a time, because Citus
 * forwards to its workers the whole text that a change of a table came in.
 */
async function statementsOf(name: string): Promise<string[]> {
  const text = await readFile(new URL(`${name}.sql`, FOLDER), 'utf8');
  return text.replace(/^\s*--.*$/gm, '').split(/;\s*$/m);
}

async function requireUtf8(sql: Sql): Promise<void> {
  const [[encoding]] = await sql.arrays<[string]>('SHOW server_encoding');
  if (encoding === 'UTF8') return;
  throw badInput(
    `The database's encoding is ${encoding}, and Tidemark needs UTF8. Create one with: createdb -E UTF8 -T template0 NAME`,
  );
}
