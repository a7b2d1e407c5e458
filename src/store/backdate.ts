import type { Database } from './database.js';

/**
 * Gives a generated log a past, so that `knownAt` has something to show: one recorded time for each
 * position, never falling. Only for an organisation that nothing has read yet.
 */
export function backdateLog(database: Database, org: number, recordedMs: readonly number[]): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.query('UPDATE events SET recorded_ms = ($2::bigint[])[position] WHERE org = $1', [
      org,
      recordedMs,
    ]);
    await sql.query('UPDATE organisations SET recorded_ms = $2 WHERE org = $1', [
      org,
      recordedMs.at(-1) ?? 0,
    ]);
  });
}
