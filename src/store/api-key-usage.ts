import { MINUTE_MS } from '../engine/time/instant.js';
import type { Sql } from './database.js';

/** What has been spent of a key's budget in the minute that began at `windowMs`. */
export interface Usage {
  readonly id: string;
  readonly windowMs: number;
  readonly spent: number;
}

/** What one server has spent since it last reported. */
export interface UsageReport extends Usage {
  readonly budget: number;
  readonly lastUsedMs: number;
}

const COLUMNS = 'id, window_ms AS "windowMs", spent';

export function readUsage(sql: Sql, org: number, ids: readonly string[]): Promise<Usage[]> {
  return sql.query(`SELECT ${COLUMNS} FROM api_key_usage WHERE org = $1 AND id = ANY ($2::text[])`, [
    org,
    ids,
  ]);
}

/**
 * Adds one server's spending to the totals, and returns them. A report from a later minute opens a new
 * window, which starts with whatever the last one overspent. Rows are locked in order of id.
 */
export function addUsage(sql: Sql, org: number, reports: readonly UsageReport[]): Promise<Usage[]> {
  const minutes = `greatest((excluded.window_ms - u.window_ms) / ${MINUTE_MS}, 0)`;
  return sql.query(
    `INSERT INTO api_key_usage AS u (org, id, budget, window_ms, spent, last_used_ms)
     SELECT $1, * FROM json_to_recordset($2)
       AS r (id text, budget bigint, "windowMs" bigint, spent bigint, "lastUsedMs" bigint) ORDER BY id
     ON CONFLICT (org, id) DO UPDATE SET
       window_ms = CASE WHEN ${minutes} > 0 THEN excluded.window_ms ELSE u.window_ms END,
       spent = greatest(u.spent - u.budget * ${minutes}, 0) + excluded.spent,
       last_used_ms = greatest(u.last_used_ms, excluded.last_used_ms)
     RETURNING ${COLUMNS}`,
    [org, JSON.stringify(reports)],
  );
}
