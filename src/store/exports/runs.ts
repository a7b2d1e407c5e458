import type { Question } from '../../engine/exports/question.js';
import type { Mark } from '../../engine/log/event.js';
import type { Sql } from '../database.js';
import { NOW_MS } from '../organisations.js';

/** One server's turn at a run. */
export interface Attempt {
  readonly org: number;
  readonly run: string;
  readonly attempt: number;
}

export interface Claim extends Attempt, Mark {
  readonly question: Question;
  readonly losses: number;
}

/** One organisation's unfinished runs. One whose lease has run out is waiting again. */
export interface Queue {
  readonly org: number;
  readonly waiting: number;
  readonly running: number;
  readonly oldestMs: number | null;
}

const OPEN = `status IN ('QUEUED', 'RUNNING')`;

export function readQueues(sql: Sql): Promise<Queue[]> {
  return sql.query(
    `SELECT org, count(*) FILTER (WHERE waits) AS waiting, count(*) FILTER (WHERE NOT waits) AS running,
       min(requested_ms) FILTER (WHERE waits) AS "oldestMs"
     FROM (SELECT org, requested_ms, lease_ms < ${NOW_MS} AS waits FROM export_runs WHERE ${OPEN}) unfinished
     GROUP BY org`,
  );
}

/** Takes the organisation's oldest waiting run, which shuts out any earlier attempt at it. */
export async function claimRun(sql: Sql, org: number, leaseMs: number): Promise<Claim | undefined> {
  const [claim] = await sql.query<Claim>(
    `WITH oldest AS MATERIALIZED (
       SELECT run FROM export_runs WHERE org = $1 AND ${OPEN} AND lease_ms < ${NOW_MS}
       ORDER BY run LIMIT 1 FOR UPDATE SKIP LOCKED
     )
     UPDATE export_runs SET status = 'RUNNING', attempt = attempt + 1, lease_ms = ${NOW_MS} + $2,
       losses = losses + (status = 'RUNNING')::integer, progress = 0, rows = 0
     WHERE org = $1 AND run = (SELECT run FROM oldest)
     RETURNING org, run, attempt, losses, question, position, clock_ms AS "clockMs"`,
    [org, leaseMs],
  );
  return claim;
}

export const renewLease = (sql: Sql, attempt: Attempt, leaseMs: number) =>
  change(sql, attempt, `lease_ms = ${NOW_MS} + $4`, leaseMs);

export const noteProgress = (sql: Sql, attempt: Attempt, share: number, rows: number) =>
  change(sql, attempt, 'progress = $4, rows = $5', share, rows);

export const finishRun = (
  sql: Sql,
  attempt: Attempt,
  file: { rows: number; bytes: number },
  keepMs: number,
) =>
  change(
    sql,
    attempt,
    `status = 'DONE', progress = 1, rows = $4, bytes = $5, keep_ms = $6, finished_ms = ${NOW_MS}`,
    ...[file.rows, file.bytes, keepMs],
  );

export const failRun = (sql: Sql, attempt: Attempt, error: string) =>
  change(sql, attempt, `status = 'FAILED', error = $4`, error);

/** Puts a run back for any server to take at once. */
export const releaseRun = (sql: Sql, attempt: Attempt) =>
  change(sql, attempt, `status = 'QUEUED', lease_ms = 0, progress = 0, rows = 0`);

/** The fence: a condition on `export_runs` that holds while the attempt in $1 to $3 may write. */
export const HELD = `org = $1 AND run = $2 AND attempt = $3 AND status = 'RUNNING'`;

/** False, having changed nothing, when the run has been cancelled or taken over. */
async function change(sql: Sql, { org, run, attempt }: Attempt, set: string, ...values: unknown[]) {
  const statement = `UPDATE export_runs SET ${set} WHERE ${HELD} RETURNING run`;
  return (await sql.query(statement, [org, run, attempt, ...values])).length > 0;
}
