import type { NewEvent } from '../engine/log/event.js';
import type { Kind } from '../engine/log/kinds.js';
import type { Database, Sql } from './database.js';
import { NOW_MS } from './organisations.js';

export interface NewImport {
  readonly source: string;
  readonly kind: Kind | null;
  readonly timeZone: string | null;
  readonly rowIds: boolean;
  readonly fingerprint: string | null;
}

export interface Import extends NewImport {
  readonly number: number;
  readonly startedMs: number;
  readonly state: 'unfinished' | 'done' | 'undoing' | 'undone';
  readonly events: number;
}

/** The positions above `after`, up to and including `through`. */
export interface Span {
  readonly after: number;
  readonly through: number;
}

const IMPORT_COLUMNS = `import AS number, started_ms AS "startedMs", source, kind, time_zone AS "timeZone",
  row_ids AS "rowIds", fingerprint, state, events`;

export function listImports(sql: Sql, org: number): Promise<Import[]> {
  return sql.query(`SELECT ${IMPORT_COLUMNS} FROM imports WHERE org = $1 ORDER BY import`, [org]);
}

/** Gives the import its number. The organisation's lock keeps two from taking the same one. */
export function beginImport(database: Database, org: number, given: NewImport): Promise<number> {
  return database.transaction(async (sql) => {
    await sql.query('SELECT FROM organisations WHERE org = $1 FOR NO KEY UPDATE', [org]);
    const [[number, nowMs]] = await sql.arrays<[number, number]>(
      `SELECT coalesce(max(import), 0) + 1, ${NOW_MS} FROM imports WHERE org = $1`,
      [org],
    );
    await sql.query(
      `INSERT INTO imports (org, import, started_ms, source, kind, time_zone, row_ids, fingerprint)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
      [org, number, nowMs, given.source, given.kind, given.timeZone, given.rowIds, given.fingerprint],
    );
    return number;
  });
}

/** Moves an import from one of some states to another. Gives undefined if it was in none of them. */
export async function moveImport(
  sql: Sql,
  org: number,
  number: number,
  from: readonly Import['state'][],
  to: Import['state'],
): Promise<Import | undefined> {
  const [moved] = await sql.query<Import>(
    `UPDATE imports SET state = $4 WHERE org = $1 AND import = $2 AND state = ANY($3) RETURNING ${IMPORT_COLUMNS}`,
    [org, number, from, to],
  );
  return moved;
}

/** Notes a commit, in its own transaction. False once an undo has begun, which would miss these events. */
export async function addSpan(sql: Sql, org: number, number: number, span: Span): Promise<boolean> {
  const open = await sql.query(
    `WITH added AS (INSERT INTO import_spans (org, import, after, through) VALUES ($1, $2, $3, $4))
     UPDATE imports SET events = events + $4 - $3
     WHERE org = $1 AND import = $2 AND state IN ('unfinished', 'done') RETURNING import`,
    [org, number, span.after, span.through],
  );
  return open.length > 0;
}

/** The next spans of an import, in log order, from the one that starts at `from` or later. */
export function readSpans(sql: Sql, org: number, number: number, from: number): Promise<Span[]> {
  return sql.query(
    `SELECT after, through FROM import_spans WHERE org = $1 AND import = $2 AND after >= $3
     ORDER BY after LIMIT 1000`,
    [org, number, from],
  );
}

/** The spans of every import with row ids that has been undone, or is being undone, in log order. */
export function readUndoneSpans(sql: Sql, org: number): Promise<(Span & { number: number })[]> {
  return sql.query(
    `SELECT import AS number, after, through FROM imports JOIN import_spans USING (org, import)
     WHERE org = $1 AND row_ids AND state IN ('undoing', 'undone') ORDER BY after`,
    [org],
  );
}

/** The import that recorded the event with this id. */
export async function importOfEvent(sql: Sql, org: number, id: string): Promise<Import | undefined> {
  const [found] = await sql.query<Import>(
    `SELECT ${IMPORT_COLUMNS} FROM imports WHERE org = $1 AND import = (
       SELECT import FROM import_spans JOIN events USING (org)
       WHERE org = $1 AND id = $2 AND position > after AND position <= through
     )`,
    [org, id],
  );
  return found;
}

/** The events of a span that have not been voided. */
export function readUnvoided(
  sql: Sql,
  org: number,
  { after, through }: Span,
): Promise<{ id: string; kind: Kind; position: number }[]> {
  return sql.query(
    `SELECT id, kind, position FROM events
     WHERE org = $1 AND position > $2 AND position <= $3 AND voided_by IS NULL ORDER BY position`,
    [org, after, through],
  );
}

/** The first id in the log that is not below the given one. */
export async function firstIdFrom(sql: Sql, org: number, id: string): Promise<string | undefined> {
  const [row] = await sql.arrays<[string]>(
    'SELECT id FROM events WHERE org = $1 AND id >= $2 ORDER BY id LIMIT 1',
    [org, id],
  );
  return row?.[0];
}

/** The unvoided events of one kind for some keys of a subject, each key's in log order. */
export function readStanding(
  sql: Sql,
  org: number,
  { kind, subject, timeless }: { kind: Kind; subject: string; timeless: boolean },
  keys: readonly string[],
): Promise<NewEvent[]> {
  return sql.query(
    `SELECT kind, subject, key, at_ms AS at, body FROM unnest($4::text[]) wanted (name)
     CROSS JOIN LATERAL (
       SELECT * FROM events
       WHERE org = $1 AND key = wanted.name AND subject = $3 AND kind = $2 AND voided_by IS NULL
         ${timeless ? 'AND at_ms IS NULL' : ''}
       ORDER BY position
     ) found ORDER BY position`,
    [org, kind, subject, keys],
  );
}
