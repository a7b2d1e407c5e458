import { ON_CITUS } from './connection/settings.js';
import type { Sql } from './database.js';

/** With this many events, PostgreSQL tells the log's indexes apart. */
const ENOUGH_EVENTS = 1000;

/**
 * Has every connection plan again once the log is no longer tiny. In a tiny table any index that starts with the
 * organisation looks as good as another, so a kept plan may walk the whole log for each id or position. Autovacuum
 * would mend that, but a bulk write adds millions of events before it comes. Only columns that look alike in
 * every log are analysed, since the first events say little about the keys of the rest.
 */
export async function outgrowPlans(sql: Sql, fromPosition: number, toPosition: number): Promise<void> {
  if (fromPosition >= ENOUGH_EVENTS || toPosition < ENOUGH_EVENTS) return;
  await sql.query(
    `DO $$ BEGIN
       IF NOT ${ON_CITUS} AND (SELECT reltuples FROM pg_class WHERE oid = 'events'::regclass) < ${ENOUGH_EVENTS} THEN
         ANALYZE (SKIP_LOCKED) events (org, position, id);
       END IF;
     END $$`,
  );
}
