import { randomUUID } from 'node:crypto';
import type { Block } from '../../engine/resolution/blocks/block.js';
import type { Sql, Transaction } from '../database.js';

export interface StoredBlock extends Block {
  /** Never used again, so what is cached under it cannot go stale. */
  readonly id: string;
  readonly part: number;
}

export interface NewBlock extends Block {
  readonly part: number;
  readonly columns: readonly Uint8Array[];
}

const REACH_ID = '00000000-0000-0000-0000-000000000000';
const BLOCK = 'id, name AS table, part, sign, rows, first, last, earliest, latest';
/** Longer than any query or report takes to read the blocks that it has listed. */
const RETIREMENT_MS = 5 * 60_000;

/** Every block in use, and the position up to which they hold every change. */
export async function readBlocks(sql: Sql, org: number): Promise<{ blocks: StoredBlock[]; reach: number }> {
  const rows = await sql.query<StoredBlock>(
    `SELECT ${BLOCK} FROM case_blocks WHERE org = $1 AND retired_ms IS NULL`,
    [org],
  );
  return {
    blocks: rows.filter(({ id }) => id !== REACH_ID),
    reach: rows.find(({ id }) => id === REACH_ID)?.latest ?? 0,
  };
}

export async function readReach(sql: Sql, org: number): Promise<number> {
  const [row] = await sql.arrays<[number]>('SELECT latest FROM case_blocks WHERE org = $1 AND id = $2', [
    org,
    REACH_ID,
  ]);
  return row?.[0] ?? 0;
}

export function readBlocksOfParts(
  sql: Sql,
  org: number,
  parts: readonly { table: string; part: number }[],
): Promise<StoredBlock[]> {
  return sql.query(
    `SELECT found.* FROM unnest($2::text[], $3::bigint[]) wanted (name, part) CROSS JOIN LATERAL (
       SELECT ${BLOCK} FROM case_blocks
       WHERE org = $1 AND name = wanted.name AND part = wanted.part AND retired_ms IS NULL OFFSET 0
     ) found`,
    [org, parts.map(({ table }) => table), parts.map(({ part }) => part)],
  );
}

/** Packed columns by block and place, counted from 0. Null where the block is gone. */
export async function readColumns(
  sql: Sql,
  org: number,
  wanted: readonly { id: string; place: number }[],
): Promise<(Uint8Array | null)[]> {
  const rows = await sql.arrays<[Uint8Array | null]>(
    `SELECT (
       SELECT substring(data FROM edges[place + 1] + 1 FOR edges[place + 2] - edges[place + 1])
       FROM case_blocks WHERE org = $1 AND id = wanted.id
     ) FROM unnest($2::uuid[], $3::integer[]) WITH ORDINALITY wanted (id, place, nth) ORDER BY nth`,
    [org, wanted.map(({ id }) => id), wanted.map(({ place }) => place)],
  );
  return rows.map(([bytes]) => bytes);
}

/** All the packed columns of each block, by its id. */
export async function readWholeBlocks(
  sql: Sql,
  org: number,
  ids: readonly string[],
): Promise<Map<string, Uint8Array[]>> {
  const rows = await sql.arrays<[string, number[], Uint8Array]>(
    'SELECT id, edges, data FROM case_blocks WHERE org = $1 AND id = ANY($2::uuid[])',
    [org, ids],
  );
  return new Map(
    rows.map(([id, edges, data]) => [
      id,
      edges.slice(1).map((end, place) => data.subarray(edges[place], end)),
    ]),
  );
}

export async function replaceBlocks(
  sql: Transaction,
  org: number,
  retired: readonly StoredBlock[],
  added: readonly NewBlock[],
): Promise<void> {
  let offset = 0;
  const given = added.map(({ table, part, sign, rows, first, last, earliest, latest, columns }) => {
    const start = offset;
    const edges = [0, ...columns.map((column) => (offset += column.byteLength) - start)];
    return { id: randomUUID(), name: table, part, sign, rows, first, last, earliest, latest, edges, start };
  });
  // One buffer travels as it is, where an array of them would be written out in hexadecimal.
  await sql.query(
    `INSERT INTO case_blocks (org, id, name, part, sign, rows, first, last, earliest, latest, edges, data)
     SELECT $1, id, name, part, sign, rows, first, last, earliest, latest, edges,
            substring($3::bytea FROM start + 1 FOR edges[cardinality(edges)])
     FROM json_to_recordset($2) AS given (
       id uuid, name text, part bigint, sign smallint, rows integer, first bigint, last bigint,
       earliest bigint, latest bigint, edges integer[], start integer
     )`,
    [org, JSON.stringify(given), Buffer.concat(added.flatMap(({ columns }) => columns))],
  );
  await sql.query('UPDATE case_blocks SET retired_ms = $3 WHERE org = $1 AND id = ANY($2::uuid[])', [
    org,
    retired.map(({ id }) => id),
    Date.now(),
  ]);
}

export async function saveReach(sql: Transaction, org: number, position: number): Promise<void> {
  await sql.query(
    `INSERT INTO case_blocks (org, id, latest) VALUES ($1, $2, $3)
     ON CONFLICT (org, id) DO UPDATE SET latest = excluded.latest`,
    [org, REACH_ID, position],
  );
}

export async function deleteRetiredBlocks(sql: Transaction, org: number): Promise<void> {
  await sql.query('DELETE FROM case_blocks WHERE org = $1 AND retired_ms < $2', [
    org,
    Date.now() - RETIREMENT_MS,
  ]);
}

export async function deleteBlocks(sql: Transaction, org: number): Promise<void> {
  await sql.query('DELETE FROM case_blocks WHERE org = $1', [org]);
}
