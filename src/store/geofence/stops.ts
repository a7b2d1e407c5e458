import type { Change } from '../../engine/geofence/change.js';
import { DAWN_MS, DUSK_MS } from '../../engine/log/windows.js';
import type { Sql } from '../database.js';

export interface ShipmentChange extends Change {
  readonly shipment: string;
  /** Whether a void is among the events. */
  readonly withdraws: boolean;
}

const shipmentsStoppingAt = (location: string) => `SELECT DISTINCT key FROM events
  WHERE org = $1 AND kind = 'stop' AND (body ->> 'location') COLLATE "C" = ${location}`;

/** For each location, every shipment that was ever given a stop there, in order of key. */
export async function readRosters(sql: Sql, org: number, locations: readonly string[]): Promise<string[][]> {
  const rows = await sql.arrays<[string[]]>(
    `SELECT to_json(array(${shipmentsStoppingAt('wanted.location')} ORDER BY key))
     FROM unnest($2::text[]) WITH ORDINALITY wanted (location, nth) ORDER BY nth`,
    [org, locations],
  );
  return rows.map(([shipments]) => shipments);
}

/** What was recorded after one position and up to another, for each of a location's shipments that has news. */
export function readShipmentChanges(sql: Sql, org: number, location: string, after: number, through: number) {
  return sql.query<ShipmentChange>(
    `SELECT roster.key AS shipment, news.* FROM (${shipmentsStoppingAt('$2')}) roster CROSS JOIN LATERAL (
       SELECT min(coalesce(at_ms, ${DAWN_MS})) AS "fromMs", max(coalesce(at_ms, ${DUSK_MS})) AS "toMs",
              bool_or(kind = 'void') AS withdraws
       FROM events WHERE org = $1 AND key = roster.key AND subject = 'SHIPMENT' AND kind <> 'describe'
         AND position > $3 AND position <= $4
     ) news WHERE withdraws IS NOT NULL`,
    [org, location, after, through],
  );
}
