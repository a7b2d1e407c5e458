import type { EventSelection } from '../../engine/exports/influences.js';
import type { LoggedEvent } from '../../engine/log/event.js';
import type { Subject } from '../../engine/log/subjects.js';
import type { Sql } from '../database.js';

/** The positions after one, up to and including another. */
export interface Stretch {
  readonly after: number;
  readonly through: number;
}

/** A longer body is left out of a page, so that the size of a page has a bound. */
const LONGEST_BODY_BYTES = 2048;

/** The key of each selected event, in no order. */
export const readChangedKeys = (
  sql: Sql,
  org: number,
  selection: EventSelection,
  { after, through }: Stretch,
  limit: number,
) => readKeysOf(sql, 'position > $3 AND position <= $4', [org, limit, after, through], selection);

/** The same for events that were dated in the future when they were recorded. It needs an interval. */
export const readForwardDatedKeys = (sql: Sql, org: number, selection: EventSelection, limit: number) =>
  readKeysOf(sql, 'at_ms > recorded_ms', [org, limit], selection);

/** The same for orders that were recorded with no end, whether or not a later event has ended them. */
export const readOpenOrderKeys = (sql: Sql, org: number, selection: EventSelection, limit: number) =>
  readKeysOf(sql, `kind = 'order' AND body -> 'end' IS NULL`, [org, limit], selection);

async function readKeysOf(sql: Sql, where: string, values: unknown[], selection: EventSelection) {
  const [[keys]] = await sql.arrays<[string[]]>(
    `SELECT to_json(ARRAY(SELECT key FROM events WHERE org = $1 AND ${where} ${selects(selection, values)} LIMIT $2))`,
    values,
  );
  return keys;
}

/**
 * The selected events of a stretch in log order, with a null body where it is long. Importing them has the
 * effect that they had here, as of `markPosition`. So a void that came before its target is selected
 * along with it, and a void that was denied its target is left out.
 */
export async function readReplayable(
  sql: Sql,
  org: number,
  selection: EventSelection,
  { after, through }: Stretch,
  markPosition: number,
): Promise<LoggedEvent[]> {
  const values: unknown[] = [org, after, through, markPosition];
  const selected = selects(selection, values);
  const target = `SELECT FROM events WHERE org = $1 AND id = logged.body ->> 'event' AND position <= $4`;
  const voidCounts = selected
    ? `EXISTS (${target} AND voided_by = logged.position ${selected} OFFSET 0)`
    : `NOT EXISTS (${target} AND kind <> 'void' AND (voided_by IS NULL OR voided_by > $4) OFFSET 0)`;
  const read = (where: string) => `SELECT id, kind, subject, key, at_ms AS at,
      CASE WHEN octet_length(body::text) <= ${LONGEST_BODY_BYTES} THEN body END AS body,
      position, recorded_ms AS "recordedMs", voids, voided_by AS "voidedBy"
    FROM events logged WHERE org = $1 AND position > $2 AND position <= $3 AND ${where}`;
  const events = await sql.query<LoggedEvent>(
    `${read(`subject IS NOT NULL ${selected}`)}
     UNION ALL ${read(`key IS NULL AND subject IS NULL AND ${voidCounts}`)}`,
    values,
  );
  return events.sort((a, b) => a.position - b.position);
}

/** How many keys of a subject lie after one key, up to and including another. */
export async function countKeysBetween(
  sql: Sql,
  org: number,
  subject: Subject,
  [after, through]: [string, string],
): Promise<number> {
  const [[count]] = await sql.arrays<[number]>(
    'SELECT count(*) FROM keys WHERE org = $1 AND subject = $2 AND key > $3 AND key <= $4',
    [org, subject, after, through],
  );
  return count;
}

/** The selection as conditions, whose parameters it adds to `values`. */
function selects({ subjects, keys, interval }: EventSelection, values: unknown[]): string {
  const value = (given: unknown) => `$${values.push(given)}`;
  return [
    subjects && `AND subject = ANY(${value(subjects)})`,
    keys && `AND key = ANY(${value(keys)})`,
    interval && `AND at_ms >= ${value(interval.start)} AND at_ms < ${value(interval.end)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
