import pg from 'pg';
import type { Sql } from '../database.js';
import type { Table } from './format.js';

/** A backup or restore may wait long on a slow pipe. */
export const PATIENCE_MS = 24 * 3_600_000;

export const quoted = (names: string[]): string => names.map((name) => pg.escapeIdentifier(name)).join(', ');

export const copyTarget = ({ name, columns }: Table): string => `${quoted([name])} (${quoted(columns)})`;

export function describeTables(sql: Sql, names: string[]): Promise<Table[]> {
  return sql.query(
    `SELECT name, ARRAY(
       SELECT attname::text FROM pg_attribute
       WHERE attrelid = quote_ident(name)::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
       ORDER BY attnum) AS columns
     FROM unnest($1::text[]) AS name`,
    [names],
  );
}

/** What a backup holds, for people. */
export interface Contents {
  organisations: number;
  events: number;
}

export async function countContents(sql: Sql): Promise<Contents> {
  const [contents] = await sql.query<Contents>(
    'SELECT count(*) AS organisations, coalesce(sum(position), 0)::bigint AS events FROM organisations',
  );
  return contents;
}
