import type { Learned } from '../../engine/geofence/learn.js';
import type { GeofenceSettings } from '../../engine/geofence/settings.js';
import type { Interval } from '../../engine/time/instant.js';
import type { Sql } from '../database.js';

/** A fence, with all that it was learned from besides the log. */
export interface StoredFence {
  readonly location: string;
  readonly position: number;
  /** The instants at which it is the same. */
  readonly holds: Interval;
  /** A digest of the site. */
  readonly site: string;
  readonly settings: GeofenceSettings;
  readonly learned: Learned;
}

const COLUMNS = `location, position, json_build_object('start', start_ms, 'end', end_ms) AS holds, site, settings, learned`;

export async function readFences(sql: Sql, org: number, locations: readonly string[]) {
  const rows = await sql.query<StoredFence>(
    `SELECT ${COLUMNS} FROM fences WHERE org = $1 AND location = ANY($2)`,
    [org, locations],
  );
  const byLocation = new Map(rows.map((row) => [row.location, row]));
  return locations.map((location) => byLocation.get(location));
}

export function readFencesAfter(sql: Sql, org: number, after: string, limit: number): Promise<StoredFence[]> {
  return sql.query(
    `SELECT ${COLUMNS} FROM fences WHERE org = $1 AND location > $2 ORDER BY location LIMIT $3`,
    [org, after, limit],
  );
}

/** One fence a location, in order of key so that servers cannot deadlock. A later mark's fence is kept. */
export async function writeFences(sql: Sql, org: number, fences: readonly StoredFence[]): Promise<void> {
  await sql.query(
    `INSERT INTO fences AS held (org, location, position, start_ms, end_ms, site, settings, learned)
     SELECT $1, location, position, (holds ->> 'start')::bigint, (holds ->> 'end')::bigint, site, settings, learned
     FROM json_to_recordset($2) AS given (location text, position bigint, holds json, site text, settings json, learned json)
     ORDER BY location
     ON CONFLICT (org, location) DO UPDATE
     SET position = excluded.position, start_ms = excluded.start_ms, end_ms = excluded.end_ms,
         site = excluded.site, settings = excluded.settings, learned = excluded.learned
     WHERE excluded.position >= held.position`,
    [org, JSON.stringify(fences)],
  );
}

export async function deleteFences(sql: Sql, org: number): Promise<void> {
  await sql.query('DELETE FROM fences WHERE org = $1', [org]);
}
