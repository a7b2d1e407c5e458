import type { Transaction } from './database.js';

/** Spreads the tables over Citus's workers by organisation, so that one organisation's rows stay together. */
export async function distributeTables(transaction: Transaction, tables: string[]): Promise<void> {
  const distributed = `SELECT FROM pg_dist_partition WHERE logicalrelid = quote_ident($1)::regclass AND partmethod = 'h'`;
  const moved = [];
  for (const table of tables) {
    if ((await transaction.query(distributed, [table])).length > 0) continue;
    await transaction.query(`SELECT create_distributed_table(quote_ident($1), 'org', colocate_with => $2)`, [
      table,
      table === tables[0] ? 'none' : tables[0],
    ]);
    moved.push(table);
  }
  // Rows that a table already had are copied to the workers, and the originals left behind.
  for (const table of moved) {
    await transaction.query('SELECT truncate_local_data_after_distributing_table(quote_ident($1))', [table]);
  }
}
