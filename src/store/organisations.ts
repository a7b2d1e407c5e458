import type { GeofenceSettings } from '../engine/geofence/settings.js';
import { readId } from '../engine/log/values.js';
import { badInput, shown } from '../engine/refusal.js';
import type { Database, Sql } from './database.js';

export const DEFAULT_ORGANISATION = 'default';

export interface Settings {
  readonly timeZone: string;
  readonly geofence: Partial<GeofenceSettings>;
  readonly exportMaxAgeSeconds: number;
}

export interface Profile {
  readonly name: string;
  /** Differs once the settings or an API key have changed. */
  readonly version: number;
  readonly settings: Settings;
}

/** The last event of a log, which also tells one history from another after a restore. */
export interface Head {
  readonly position: number;
  readonly recordedMs: number;
}

export const msOf = (time: string): string => `floor(extract(epoch FROM ${time}) * 1000)::bigint`;
/** Not `clock_timestamp()`, which Citus refuses in an UPDATE. */
export const NOW_MS = msOf('statement_timestamp()');

const DEFAULT_SETTINGS: Settings = { timeZone: 'UTC', geofence: {}, exportMaxAgeSeconds: 0 };

/** The one read that every request waits for. */
export async function readHead(sql: Sql, org: number): Promise<Head & { version: number; nowMs: number }> {
  const [row] = await sql.arrays<number[]>(
    `SELECT position, recorded_ms, version, ${NOW_MS} FROM organisations WHERE org = $1`,
    [org],
  );
  if (!row) throw badInput('This organisation no longer exists.');
  return { position: row[0], recordedMs: row[1], version: row[2], nowMs: row[3] };
}

export async function readProfile(sql: Sql, org: number): Promise<Profile> {
  const [{ name, version, settings }] = await sql.query<Profile>(
    'SELECT name, version, settings FROM organisations WHERE org = $1',
    [org],
  );
  return { name, version, settings: { ...DEFAULT_SETTINGS, ...settings } };
}

/** Changes the given settings, and tells every server to read the settings and the API keys again. */
export async function changeOrganisation(
  sql: Sql,
  org: number,
  changes: Partial<Settings> = {},
): Promise<void> {
  const { geofence = {}, ...others } = changes;
  await sql.query(
    `UPDATE organisations
     SET settings = settings || $2::jsonb
           || jsonb_build_object('geofence', coalesce(settings -> 'geofence', '{}') || $3::jsonb),
         version = greatest(version + 1, ${NOW_MS})
     WHERE org = $1`,
    [org, JSON.stringify(others), JSON.stringify(geofence)],
  );
}

export function listOrganisations(sql: Sql): Promise<{ org: number; name: string; position: number }[]> {
  return sql.query('SELECT org, name, position FROM organisations ORDER BY name');
}

/** The organisation with this name. The default one is made when it is first asked for. */
export async function findOrganisation(database: Database, name: string): Promise<number> {
  const org = await orgNamed(database, name);
  if (org !== undefined) return org;
  if (name === DEFAULT_ORGANISATION) return (await ensureOrganisation(database, name)).org;
  throw badInput(`There is no organisation ${shown(name)}; make it with "tidemark org create".`);
}

export function ensureOrganisation(
  database: Database,
  name: string,
): Promise<{ org: number; created: boolean }> {
  return database.transaction(async (sql) => {
    // A lock keeps names unique, because Citus allows no unique index that leaves out `org`.
    await sql.query(`SELECT pg_advisory_xact_lock(hashtext('tidemark organisations'))`);
    const existing = await orgNamed(sql, readId(name));
    if (existing !== undefined) return { org: existing, created: false };
    const [[org]] = await sql.arrays<[number]>('SELECT coalesce(max(org), 0) + 1 FROM organisations');
    await sql.query('INSERT INTO organisations (org, name) VALUES ($1, $2)', [org, name]);
    return { org, created: true };
  });
}

async function orgNamed(sql: Sql, name: string): Promise<number | undefined> {
  const [row] = await sql.arrays<[number]>('SELECT org FROM organisations WHERE name = $1', [name]);
  return row?.[0];
}
