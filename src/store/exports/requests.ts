import type { Format } from '../../engine/exports/formats.js';
import type { Question } from '../../engine/exports/question.js';
import type { Report } from '../../engine/exports/reports.js';
import type { ExportStatus } from '../../engine/exports/status.js';
import type { Mark } from '../../engine/log/event.js';
import type { Sql } from '../database.js';

export interface NewRequest {
  readonly org: number;
  readonly id: string;
  readonly owner: string;
  readonly requestedMs: number;
}

/** A request, with the state of its run. */
export interface StoredExport extends Mark {
  readonly id: string;
  readonly run: string;
  readonly attempt: number;
  readonly report: Report;
  readonly format: Format;
  readonly status: ExportStatus;
  readonly progress: number;
  readonly rows: number;
  readonly bytes: number | null;
  readonly error: string | null;
  readonly requestedAt: number;
  readonly expiresAt: number | null;
}

/** Whose exports to see, and when. An admin, who sees everyone's, has no `owner`. */
export interface Reader {
  readonly org: number;
  readonly owner?: string;
  readonly nowMs: number;
}

export interface SharableRun {
  readonly run: string;
  readonly clockMs: number;
  readonly checkedPosition: number;
  readonly checkedClockMs: number;
}

/** A file is kept for `keep_ms` after it was finished or last asked for. */
const sharableAt = (nowMs: string) => `(status IN ('QUEUED', 'RUNNING')
  OR status = 'DONE' AND greatest(finished_ms, requested_ms) + keep_ms > ${nowMs})`;

/** The number of a question's last run, and the latest of its runs that a request could still join. */
export async function readLatestRun(
  sql: Sql,
  { org, requestedMs }: NewRequest,
  fingerprint: string,
): Promise<{ generation: number; sharable?: SharableRun }> {
  const runs = 'export_runs WHERE org = $1 AND fingerprint = $2';
  const [[generation, sharable]] = await sql.arrays<[number | null, SharableRun | null]>(
    `SELECT (SELECT max(generation) FROM ${runs}), (SELECT to_json(latest) FROM (
       SELECT run, clock_ms AS "clockMs", checked_position AS "checkedPosition", checked_clock_ms AS "checkedClockMs"
       FROM ${runs} AND ${sharableAt('$3')} ORDER BY generation DESC LIMIT 1
     ) latest)`,
    [org, fingerprint, requestedMs],
  );
  return { generation: generation ?? 0, sharable: sharable ?? undefined };
}

const withRequest = (run: string) => `WITH chosen AS (${run} RETURNING run)
  INSERT INTO exports (org, id, owner, requested_ms, run) SELECT $1, $2, $3, $4, run FROM chosen RETURNING id`;

/** Adds a request to a run that is known to be right at `checked`. False if the run has ended meanwhile. */
export async function joinRun(
  sql: Sql,
  { org, id, owner, requestedMs }: NewRequest,
  run: string,
  checked: Omit<Mark, 'org'>,
): Promise<boolean> {
  const joined = await sql.query(
    withRequest(`UPDATE export_runs SET wanted = wanted + 1, requested_ms = greatest(requested_ms, $4),
        checked_position = $6, checked_clock_ms = $7
      WHERE org = $1 AND run = $5 AND ${sharableAt('$4')}`),
    [org, id, owner, requestedMs, run, checked.position, checked.clockMs],
  );
  return joined.length > 0;
}

/** Adds a request and queues a run for it. False if another request has just started this generation. */
export async function startRun(
  sql: Sql,
  { org, id, owner, requestedMs }: NewRequest,
  run: { fingerprint: string; generation: number; question: Question; mark: Mark },
): Promise<boolean> {
  const { fingerprint, generation, question, mark } = run;
  const started = await sql.query(
    withRequest(`INSERT INTO export_runs (org, run, requested_ms, fingerprint, generation, report, format, question,
        position, clock_ms, checked_position, checked_clock_ms)
      VALUES ($1, $2, $4, $5, $6, $7, $8, $9, $10, $11, $10, $11) ON CONFLICT DO NOTHING`),
    [
      ...[org, id, owner, requestedMs, fingerprint, generation],
      ...[question.report, question.format, JSON.stringify(question), mark.position, mark.clockMs],
    ],
  );
  return started.length > 0;
}

export async function countQueued(sql: Sql, org: number): Promise<number> {
  const [[count]] = await sql.arrays<[number]>(
    `SELECT count(*) FROM export_runs WHERE org = $1 AND status = 'QUEUED'`,
    [org],
  );
  return count;
}

/** Withdraws a request, and stops its run if that was the last one to want it. */
export async function cancelRequest(sql: Sql, org: number, id: string): Promise<void> {
  await sql.query(
    `WITH withdrawn AS (
       UPDATE exports SET cancelled = true WHERE org = $1 AND id = $2 AND NOT cancelled RETURNING run
     )
     UPDATE export_runs SET wanted = wanted - 1,
       status = CASE WHEN wanted = 1 AND status IN ('QUEUED', 'RUNNING') THEN 'CANCELLED' ELSE status END
     WHERE org = $1 AND run = (SELECT run FROM withdrawn)`,
    [org, id],
  );
}

export async function readExport(sql: Sql, reader: Reader, id: string): Promise<StoredExport | undefined> {
  return (await readWhere(sql, reader, 'id = $3', id, 1))[0];
}

/** Newest first. */
export const readExports = (sql: Sql, reader: Reader, page: { after?: string; limit: number }) =>
  readWhere(sql, reader, 'id < $3', page.after ?? '~', page.limit);

function readWhere(sql: Sql, { org, owner, nowMs }: Reader, where: string, id: string, limit: number) {
  const expiresMs = 'greatest(finished_ms, requested_at) + keep_ms';
  return sql.query<StoredExport>(
    `SELECT org, id, run, attempt, report, format, position, clock_ms AS "clockMs", progress, rows, bytes, error,
       CASE WHEN cancelled THEN 'CANCELLED' WHEN ${expiresMs} <= $2 THEN 'EXPIRED' ELSE status END AS status,
       requested_at AS "requestedAt", ${expiresMs} AS "expiresAt"
     FROM (
       SELECT id, run AS its_run, cancelled, requested_ms AS requested_at FROM exports
       WHERE org = $1 AND ${where} ${owner === undefined ? '' : 'AND owner = $5'} ORDER BY id DESC LIMIT $4
     ) request
     CROSS JOIN LATERAL (SELECT * FROM export_runs WHERE org = $1 AND run = its_run LIMIT 1) work
     ORDER BY id DESC`,
    [org, nowMs, id, limit, ...(owner === undefined ? [] : [owner])],
  );
}
