import type { LoggedEvent } from '../../engine/log/event.js';
import type { History, Span } from '../../engine/resolution/blocks/versions.js';
import { MENTIONS } from '../../engine/resolution/case.js';
import type { Sql } from '../database.js';
import { EVENT_COLUMNS } from '../events.js';

const SUBJECTS = ['CASE', ...Object.keys(MENTIONS)];
const KIND_OF = (subject: string) => `CASE ${subject} WHEN 'CASE' THEN 'message' ELSE 'describe' END`;
// Summaries need no text, but taking it out costs more than sending a short one.
const RECORDED = `subject, key, position, at_ms, voided_by,
  CASE WHEN length(body::text) > 1000 THEN (body::jsonb - 'text')::json ELSE body END`;

type Row = [History['subject'], string, number, number, number | null, never];

/** Up to a span's end, the history of every case and every mentionable key that has an event within it. */
export async function readHistories(sql: Sql, org: number, { after, upTo }: Span): Promise<History[]> {
  const rows = await sql.arrays<Row>(
    `WITH within AS MATERIALIZED (
       SELECT subject, key, position, at_ms, voided_by, body, kind FROM events
       WHERE org = $1 AND position > $2 AND position <= $3
         AND array_position($4::text[], subject) > 0 AND kind IN ('void', ${KIND_OF('subject')})
     )
     SELECT ${RECORDED} FROM within WHERE kind <> 'void'
     UNION ALL
     SELECT earlier.* FROM (SELECT DISTINCT subject, key FROM within) touched CROSS JOIN LATERAL (
       SELECT ${RECORDED} FROM events
       WHERE org = $1 AND key = touched.key AND subject = touched.subject AND position <= $2
         AND kind = ${KIND_OF('touched.subject')}
       OFFSET 0
     ) earlier`,
    [org, after, upTo, SUBJECTS],
  );
  const bySubject = new Map(SUBJECTS.map((subject) => [subject, new Map<string, History>()]));
  for (const [subject, key, position, at, voidedBy, body] of rows) {
    const histories = bySubject.get(subject)!;
    const event = { position, at, voidedBy, body };
    if (!histories.get(key)?.events.push(event)) histories.set(key, { subject, key, events: [event] });
  }
  return [...bySubject.values()].flatMap((histories) => [...histories.values()]);
}

/** The first position in a span by which descriptions of mentionable keys, made or voided, pass some length. */
export async function readWhereDescriptionsPass(
  sql: Sql,
  org: number,
  { after, upTo }: Span,
  characters: number,
): Promise<number | undefined> {
  const [row] = await sql.arrays<[number]>(
    `SELECT position FROM (
       SELECT position, sum(length(
         CASE WHEN voids IS NULL THEN body ELSE (SELECT body FROM events WHERE org = $1 AND position = e.voids) END::text
       )) OVER (ORDER BY position) AS characters
       FROM events e WHERE org = $1 AND position > $2 AND position <= $3 AND array_position($4::text[], subject) > 0
     ) running WHERE characters > $5::bigint ORDER BY position LIMIT 1`,
    [org, after, upTo, Object.keys(MENTIONS), characters],
  );
  return row?.[0];
}

/** The events at some positions, in the order asked for. */
export function readEventsAt(sql: Sql, org: number, positions: readonly number[]): Promise<LoggedEvent[]> {
  return sql.query(
    `SELECT found.* FROM unnest($2::bigint[]) WITH ORDINALITY wanted (place, nth)
     CROSS JOIN LATERAL (SELECT ${EVENT_COLUMNS} FROM events WHERE org = $1 AND position = place LIMIT 1) found
     ORDER BY nth`,
    [org, positions],
  );
}
