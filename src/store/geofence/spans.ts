import type { Interval } from '../../engine/time/instant.js';
import type { Sql } from '../database.js';

/** The name under which the builder keeps its progress. */
export const SPANS = 'shipment spans';

const BUILT = `coalesce((SELECT position FROM progress WHERE org = $1 AND derivation = '${SPANS}'), 0)`;

const spansOfPings = (after: string, through: string) => `
  SELECT key AS shipment, min(at_ms) AS first_ms, max(at_ms) AS last_ms FROM events
  WHERE org = $1 AND position > ${after} AND position <= ${through} AND kind = 'ping' GROUP BY key`;

/** In order of key, every shipment that has a ping in the range at a mark, and perhaps some others. */
export async function readShipmentsDuring(
  sql: Sql,
  org: number,
  position: number,
  range: Interval,
): Promise<string[]> {
  const rows = await sql.arrays<[string]>(
    `SELECT shipment FROM shipment_spans WHERE org = $1 AND last_ms >= $3 AND first_ms < $4
     UNION
     SELECT shipment FROM (${spansOfPings(BUILT, '$2')}) unbuilt WHERE last_ms >= $3 AND first_ms < $4
     ORDER BY shipment`,
    [org, position, range.start, range.end],
  );
  return rows.map(([shipment]) => shipment);
}

export async function widenSpans(sql: Sql, org: number, after: number, through: number): Promise<void> {
  await sql.query(
    `INSERT INTO shipment_spans AS held (org, shipment, first_ms, last_ms)
     SELECT org, key, min(at_ms), max(at_ms) FROM events
     WHERE org = $1 AND position > $2 AND position <= $3 AND kind = 'ping' GROUP BY org, key
     ON CONFLICT (org, shipment) DO UPDATE
     SET first_ms = least(held.first_ms, excluded.first_ms), last_ms = greatest(held.last_ms, excluded.last_ms)`,
    [org, after, through],
  );
}

/** The shipments whose stored span is missing, spare or unlike the log's. */
export async function readWrongSpans(sql: Sql, org: number): Promise<string[]> {
  const rows = await sql.arrays<[string]>(
    `SELECT DISTINCT shipment FROM (
       SELECT shipment, first_ms, last_ms FROM shipment_spans WHERE org = $1 UNION ALL ${spansOfPings('0', BUILT)}
     ) spans GROUP BY shipment, first_ms, last_ms HAVING count(*) = 1 ORDER BY shipment`,
    [org],
  );
  return rows.map(([shipment]) => shipment);
}

export async function deleteSpans(sql: Sql, org: number): Promise<void> {
  await sql.query('DELETE FROM shipment_spans WHERE org = $1', [org]);
}
