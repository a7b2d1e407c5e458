import type { Sql, Transaction } from './database.js';

/**
 * Takes the lease to build one kind of derived data, until the transaction ends, and gives the position
 * that it has reached. Without `wait`, gives undefined when another builder holds the lease.
 */
export async function leaseProgress(
  sql: Transaction,
  org: number,
  derivation: string,
  wait: boolean,
): Promise<number | undefined> {
  const [row] = await sql.arrays<[number]>(
    `SELECT position FROM progress WHERE org = $1 AND derivation = $2 FOR UPDATE ${wait ? '' : 'SKIP LOCKED'}`,
    [org, derivation],
  );
  return row?.[0];
}

export async function startProgress(sql: Sql, org: number, derivation: string): Promise<void> {
  await sql.query('INSERT INTO progress (org, derivation) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
    org,
    derivation,
  ]);
}

export async function saveProgress(
  sql: Transaction,
  org: number,
  derivation: string,
  position: number,
): Promise<void> {
  await sql.query('UPDATE progress SET position = $3 WHERE org = $1 AND derivation = $2', [
    org,
    derivation,
    position,
  ]);
}

/** The position that each kind of derived data has reached. */
export async function readProgress(sql: Sql, org: number): Promise<Map<string, number>> {
  return new Map(
    await sql.arrays<[string, number]>('SELECT derivation, position FROM progress WHERE org = $1', [org]),
  );
}

/** How many events the most backward derived data lacks, summed over organisations. */
export async function readBuilderLag(sql: Sql): Promise<number> {
  const [[lag]] = await sql.arrays<[number]>(
    `SELECT coalesce(sum(position - coalesce((SELECT min(position) FROM progress WHERE org = o.org), 0)), 0)::bigint
     FROM organisations o`,
  );
  return lag;
}
