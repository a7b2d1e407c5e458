import type { Subject } from '../engine/log/subjects.js';
import type { Sql } from './database.js';

export interface KeyFilter {
  readonly subject: Subject;
  /** Only keys that an event had named by this position. */
  readonly position: number;
  readonly after?: string;
  readonly startsWith?: string;
  readonly limit: number;
}

/** Keys in byte order. */
export const readKeys = (sql: Sql, org: number, filter: KeyFilter): Promise<string[]> =>
  selectKeys(sql, org, 'key', filter);

/** The same, each with the position of the first event that named it. */
export const readPlacedKeys = (sql: Sql, org: number, filter: KeyFilter): Promise<[string, number][]> =>
  selectKeys(sql, org, 'json_build_array(key, position)', filter);

/** They travel as one value, which is several times quicker than a row each. */
async function selectKeys<Each>(sql: Sql, org: number, each: string, filter: KeyFilter): Promise<Each[]> {
  const { subject, position, after = '', startsWith = '', limit } = filter;
  const [[keys]] = await sql.arrays<[Each[]]>(
    `SELECT to_json(ARRAY(
       SELECT ${each} FROM keys
       WHERE org = $1 AND subject = $2 AND position <= $3 AND key > $4 AND key >= $5 AND key <= $6
       ORDER BY key LIMIT $7
     ))`,
    // No key is longer than 128 of the highest code point.
    [org, subject, position, after, startsWith, startsWith + '\u{10FFFF}'.repeat(128), limit],
  );
  return keys;
}

export async function countKeys(sql: Sql, org: number, subject: Subject, position: number): Promise<number> {
  const [[count]] = await sql.arrays<[number]>(
    'SELECT count(*) FROM keys WHERE org = $1 AND subject = $2 AND position <= $3',
    [org, subject, position],
  );
  return count;
}

/** For each key, the position of the first event that named it, or null. */
export async function readFirstPositions(
  sql: Sql,
  org: number,
  wanted: readonly { subject: Subject; key: string }[],
): Promise<(number | null)[]> {
  const rows = await sql.arrays<[number | null]>(
    `SELECT (SELECT position FROM keys WHERE org = $1 AND subject = wanted.subject AND key = wanted.key)
     FROM unnest($2::text[], $3::text[]) WITH ORDINALITY wanted (subject, key, nth) ORDER BY nth`,
    [org, wanted.map(({ subject }) => subject), wanted.map(({ key }) => key)],
  );
  return rows.map(([position]) => position);
}
