import type { Fact } from '../../engine/log/event.js';
import type { Sql } from '../database.js';
import { standsAt } from '../events.js';

const LOCATION_EVENTS = `events WHERE org = $1 AND subject = 'LOCATION' AND at_ms IS NULL`;

/** The position of the last event up to a mark that can have changed a location, or 0. */
export async function readLastLocationChange(sql: Sql, org: number, position: number): Promise<number> {
  const [[last]] = await sql.arrays<[number]>(
    // The offset keeps the planner from walking the whole log backwards in search of the last one.
    `SELECT coalesce(max(position), 0) FROM (
       SELECT position FROM ${LOCATION_EVENTS} AND kind <> 'describe' OFFSET 0
     ) changes WHERE position <= $2`,
    [org, position],
  );
  return last;
}

/** The `location` events that count at a mark, by key and then in log order. */
export function readLocationFacts(
  sql: Sql,
  org: number,
  position: number,
): Promise<(Fact<'location'> & { key: string })[]> {
  return sql.query(
    `SELECT * FROM (
       SELECT key, kind, position, body, voided_by FROM ${LOCATION_EVENTS} AND kind = 'location'
       ORDER BY key, position OFFSET 0
     ) facts WHERE ${standsAt('$2')} ORDER BY key, position`,
    [org, position],
  );
}
