import type { Sql } from './database.js';

/** Whether the database answers, and has our tables. */
export const ping = (sql: Sql): Promise<boolean> =>
  sql.query('SELECT FROM organisations WHERE org = $1', [0]).then(
    () => true,
    () => false,
  );
