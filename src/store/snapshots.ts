import type { Fact } from '../engine/log/event.js';
import type { AnyFold } from '../engine/log/fold.js';
import type { Window } from '../engine/log/windows.js';
import type { Sql } from './database.js';
import { FACT_COLUMNS, factOf, factsOf, snapshotsOf, type HistoryRow } from './histories.js';

export interface Snapshot extends Window<Uint8Array> {
  readonly key: string;
  readonly position: number;
  readonly openedAt: number;
}

export interface DueKey {
  readonly key: string;
  /** The position that its snapshots cover, or 0. */
  readonly covered: number;
  /** Its first event in the stretch of the log that was searched. */
  readonly first: number;
}

const SNAPSHOT_COLUMNS =
  'key, start_ms AS "startMs", end_ms AS "endMs", position, opened_at AS "openedAt", state';

/**
 * The keys in a stretch of the log that are due a snapshot, in order of appearance. One is due at once
 * after a void or an event that falls before its last window, since those make reads dear. Otherwise it is due
 * when its later events outweigh rewriting the state: `floor` of them, and one more for every 2 kB.
 */
export function readDueKeys(
  sql: Sql,
  org: number,
  fold: AnyFold,
  { after, through, floor, limit }: { after: number; through: number; floor: number; limit: number },
): Promise<DueKey[]> {
  return sql.query(
    `SELECT touched.key, coalesce(last.position, 0) AS covered, first
     FROM (
       SELECT key, min(position) AS first, max(position) AS latest,
         min(at_ms) AS earliest_ms, bool_or(kind = 'void') AS voided
       FROM (
         SELECT key, subject, kind, position, at_ms FROM events
         WHERE org = $1 AND position > $2 AND position <= $3 OFFSET 0
       ) stretch
       WHERE subject = '${fold.subject}' GROUP BY key ORDER BY first OFFSET 0
     ) touched
     LEFT JOIN LATERAL (
       SELECT position, start_ms, octet_length(state) AS bytes FROM ${snapshotsOf(fold, 'touched.key')}
       ORDER BY start_ms DESC LIMIT 1
     ) last ON true
     WHERE latest > coalesce(last.position, 0) AND (
       SELECT true FROM ${factsOf(fold, 'touched.key', 'coalesce(last.position, 0)')}
       OFFSET CASE WHEN bytes > 0 AND (voided OR earliest_ms < start_ms) THEN 0
                   ELSE $4::int - 1 + coalesce(bytes, 0) / 2048 END
       LIMIT 1
     )
     ORDER BY first LIMIT $5`,
    [org, after, through, floor, limit],
  );
}

/** The facts that each key's snapshots lack, key after key, cut off at `limit` in all. */
export async function readLaterFacts(
  sql: Sql,
  org: number,
  fold: AnyFold,
  keys: readonly DueKey[],
  limit: number,
): Promise<Fact[][]> {
  const rows = await sql.arrays<HistoryRow>(
    `SELECT nth - 1, found.* FROM unnest($2::text[], $3::bigint[]) WITH ORDINALITY wanted (key, covered, nth)
     CROSS JOIN LATERAL (
       SELECT ${FACT_COLUMNS} FROM ${factsOf(fold, 'wanted.key', 'covered')} ORDER BY position LIMIT $4
     ) found
     ORDER BY nth LIMIT $4`,
    [org, keys.map(({ key }) => key), keys.map(({ covered }) => covered), limit],
  );
  const facts = keys.map((): Fact[] => []);
  for (const row of rows) facts[row[0]].push(factOf(row));
  return facts;
}

/** Up to `limit` snapshots of each key, from the one that holds its instant. */
export async function readSnapshotsFrom(
  sql: Sql,
  org: number,
  fold: AnyFold,
  wanted: readonly { key: string; fromMs: number }[],
  limit: number,
): Promise<Snapshot[][]> {
  const snapshots = snapshotsOf(fold, 'wanted.key');
  const rows = await sql.query<Snapshot & { nth: number }>(
    `SELECT nth, found.* FROM unnest($2::text[], $3::bigint[]) WITH ORDINALITY wanted (key, from_ms, nth)
     CROSS JOIN LATERAL (
       SELECT ${SNAPSHOT_COLUMNS} FROM ${snapshots}
         AND start_ms >= (SELECT start_ms FROM ${snapshots} AND start_ms <= from_ms ORDER BY start_ms DESC LIMIT 1)
       ORDER BY start_ms LIMIT $4
     ) found`,
    [org, wanted.map(({ key }) => key), wanted.map(({ fromMs }) => fromMs), limit],
  );
  const found = wanted.map((): Snapshot[] => []);
  for (const row of rows.sort((a, b) => a.startMs - b.startMs)) found[row.nth - 1].push(row);
  return found;
}

/** Every snapshot of the next few keys. */
export function readSnapshotsAfter(
  sql: Sql,
  org: number,
  fold: AnyFold,
  after: string,
  keys: number,
): Promise<Snapshot[]> {
  return sql.query(
    `SELECT ${SNAPSHOT_COLUMNS} FROM snapshots WHERE org = $1 AND fold = $2 AND key = ANY(ARRAY(
       SELECT DISTINCT key FROM snapshots WHERE org = $1 AND fold = $2 AND key > $3 ORDER BY key LIMIT $4
     )) ORDER BY key, start_ms`,
    [org, fold.name, after, keys],
  );
}

/** The states travel as one binary value and are cut apart in SQL, which spares writing them as hex. */
export async function writeSnapshots(
  sql: Sql,
  org: number,
  fold: AnyFold,
  snapshots: readonly Snapshot[],
): Promise<void> {
  const column = (pick: (snapshot: Snapshot) => unknown) => snapshots.map(pick);
  let offset = 1;
  await sql.query(
    `INSERT INTO snapshots (org, fold, key, start_ms, end_ms, position, opened_at, state)
     SELECT $1, $2, key, start_ms, end_ms, position, opened_at, substring($3::bytea FROM first_byte FOR bytes)
     FROM unnest($4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[], $9::int[], $10::int[])
       AS given (key, start_ms, end_ms, position, opened_at, first_byte, bytes)
     ON CONFLICT (org, key, fold, start_ms) DO UPDATE
     SET end_ms = excluded.end_ms, position = excluded.position, opened_at = excluded.opened_at, state = excluded.state`,
    [
      org,
      fold.name,
      Buffer.concat(snapshots.map(({ state }) => state)),
      column(({ key }) => key),
      column(({ startMs }) => startMs),
      column(({ endMs }) => endMs),
      column(({ position }) => position),
      column(({ openedAt }) => openedAt),
      column(({ state }) => (offset += state.length) - state.length),
      column(({ state }) => state.length),
    ],
  );
}

export async function deleteSnapshots(sql: Sql, org: number, fold: AnyFold): Promise<void> {
  await sql.query('DELETE FROM snapshots WHERE org = $1 AND fold = $2', [org, fold.name]);
}
