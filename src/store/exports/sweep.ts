import { DAY_MS, HOUR_MS } from '../../engine/time/instant.js';
import type { Sql } from '../database.js';
import { NOW_MS } from '../organisations.js';

/** How long a request is listed after its run was last asked for. */
const LISTED_MS = 30 * DAY_MS;
const RUNS_PER_SWEEP = 1000;
const CHUNKS_PER_DELETE = 32;

/** A file outlives its expiry by up to an hour, so that a download under way can end. */
const ENDED = `NOT swept AND (status IN ('FAILED', 'CANCELLED', 'EXPIRED')
  OR greatest(finished_ms, requested_ms) + keep_ms + least(keep_ms, ${HOUR_MS}) < ${NOW_MS})`;

/** Deletes the files that nobody can download any more, and old requests. Servers may do so at once. */
export async function sweepExports(sql: Sql, signal?: AbortSignal): Promise<void> {
  const runsWhere = (where: string) =>
    sql.arrays<[number, string]>(`SELECT org, run FROM export_runs WHERE ${where} LIMIT ${RUNS_PER_SWEEP}`);
  for (const run of await runsWhere(ENDED)) {
    if (!(await closeRun(sql, run))) continue;
    while (await deleteSomeChunks(sql, run)) if (signal?.aborted) return;
    await sql.query('UPDATE export_runs SET swept = true WHERE org = $1 AND run = $2', run);
    if (signal?.aborted) return;
  }
  const [[listedSinceMs]] = await sql.arrays<[number]>(`SELECT ${NOW_MS} - ${LISTED_MS}`);
  for (const run of await runsWhere(`swept AND requested_ms < ${listedSinceMs}`)) {
    if (signal?.aborted) return;
    await sql.query(
      `WITH requests AS (DELETE FROM exports WHERE org = $1 AND run = $2)
       DELETE FROM export_runs WHERE org = $1 AND run = $2`,
      run,
    );
  }
}

/** False if a request has joined the run since it was chosen. */
async function closeRun(sql: Sql, run: [number, string]): Promise<boolean> {
  const closed = await sql.query(
    `UPDATE export_runs SET status = CASE status WHEN 'DONE' THEN 'EXPIRED' ELSE status END
     WHERE org = $1 AND run = $2 AND ${ENDED} RETURNING run`,
    run,
  );
  return closed.length > 0;
}

async function deleteSomeChunks(sql: Sql, run: [number, string]): Promise<boolean> {
  const chunks = 'export_chunks WHERE org = $1 AND run = $2';
  const deleted = await sql.query(
    `DELETE FROM ${chunks} AND (attempt, start) IN (
       SELECT attempt, start FROM ${chunks} LIMIT ${CHUNKS_PER_DELETE} FOR UPDATE
     ) RETURNING start`,
    run,
  );
  return deleted.length > 0;
}
