import type { LoggedEvent } from '../engine/log/event.js';
import type { Subject } from '../engine/log/subjects.js';
import type { Interval } from '../engine/time/instant.js';
import type { Sql } from './database.js';

/** Selects a `LoggedEvent`. */
export const EVENT_COLUMNS = `id, kind, subject, key, at_ms AS at, body, position,
  recorded_ms AS "recordedMs", voids, voided_by AS "voidedBy"`;

/** The condition that an event counts at the mark whose position is in the given parameter. */
export const standsAt = (position: string) =>
  `position <= ${position} AND (voided_by IS NULL OR voided_by > ${position})`;

export interface EventFilter {
  /** Events after this position, up to and including `through`. */
  readonly after: number;
  readonly through: number;
  readonly limit: number;
  /** Without it, also the voids that withdrew nothing earlier and so have no subject. */
  readonly subjects?: readonly Subject[];
  /** Needs `subjects`. */
  readonly key?: string;
  /** On the event's own time, so it leaves out events that have none. */
  readonly range?: Interval;
}

/** Events in log order, voided ones included. */
export function readEvents(sql: Sql, org: number, filter: EventFilter): Promise<LoggedEvent[]> {
  const values: unknown[] = [org, filter.after, filter.through, filter.limit];
  const value = (given: unknown) => `$${values.push(given)}`;
  const select = (where: string) => `SELECT ${EVENT_COLUMNS} FROM events
    WHERE org = $1 AND position > $2 AND position <= $3 ${where} ORDER BY position LIMIT $4`;
  const { subjects, key, range } = filter;
  const inRange = range ? `AND at_ms >= ${value(range.start)} AND at_ms < ${value(range.end)}` : '';
  if (key === undefined) {
    return sql.query(select(subjects ? `${inRange} AND subject = ANY(${value(subjects)})` : inRange), values);
  }
  const ofKey = `${inRange} AND key = ${value(key)}`;
  if (subjects!.length === 1)
    return sql.query(select(`${ofKey} AND subject = ${value(subjects![0])}`), values);
  // One ordered scan for each subject stops at the limit, where `= ANY` would read the key's whole history.
  return sql.query(
    `SELECT found.* FROM unnest(${value(subjects)}::text[]) wanted (name)
     CROSS JOIN LATERAL (${select(`${ofKey} AND subject = wanted.name`)}) found
     ORDER BY position LIMIT $4`,
    values,
  );
}

export function readEventsById(sql: Sql, org: number, ids: readonly string[]): Promise<LoggedEvent[]> {
  return sql.query(
    `SELECT found.* FROM unnest($2::text[]) wanted (id)
     CROSS JOIN LATERAL (SELECT ${EVENT_COLUMNS} FROM events WHERE org = $1 AND id = wanted.id LIMIT 1) found`,
    [org, ids],
  );
}

/**
 * Promises that nothing more will be recorded at or before an instant. The update waits for a writer that
 * holds the organisation's lock, and every later writer takes its recorded time from beyond the seal.
 */
export async function sealThrough(sql: Sql, org: number, instantMs: number): Promise<void> {
  await sql.query('UPDATE organisations SET sealed_ms = greatest(sealed_ms, $2) WHERE org = $1', [
    org,
    instantMs,
  ]);
}

/** The last position recorded by an instant. Recorded time never falls, so bisection needs no index on it. */
export async function positionRecordedBy(sql: Sql, org: number, instantMs: number): Promise<number> {
  const [[position]] = await sql.arrays<[number]>(
    `WITH RECURSIVE search (low, high) AS (
       SELECT 0::bigint, position FROM organisations WHERE org = $1
       UNION ALL
       SELECT CASE WHEN recorded_ms <= $2 THEN position ELSE low END,
              CASE WHEN recorded_ms <= $2 THEN high ELSE position - 1 END
       FROM search CROSS JOIN LATERAL (
         SELECT position, recorded_ms FROM events WHERE org = $1 AND position = (low + high + 1) / 2 LIMIT 1
       ) middle
       WHERE low < high
     )
     SELECT max(low) FROM search`,
    [org, instantMs],
  );
  return position;
}
