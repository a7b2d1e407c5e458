import { eventFromInput } from '../../src/engine/log/event-input.js';
import { LogWriter } from '../../src/store/log-writer.js';
import { DEFAULT_ORGANISATION, findOrganisation } from '../../src/store/organisations.js';
import { createTestDatabase } from '../support/database.js';

const move = (id) => eventFromInput({ id, stockMove: { sku: 'a', at: 0, quantity: 1 } });
const voiding = (event) => eventFromInput({ id: `void-${event}`, void: { event } });
const ENTRIES_READ = `SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid))::int
  FROM pg_index WHERE indrelid = 'events'::regclass`;

test.each([
  ['never analysed', 'SELECT'],
  ['analysed while empty', 'VACUUM ANALYZE events'],
])('a void reads a few index entries once a log that was %s has grown', async (_, preparation) => {
  const database = await createTestDatabase({ local: true, poolSize: 1 });
  try {
    await database.query('ALTER TABLE events SET (autovacuum_enabled = off)');
    await database.query(preparation);
    const writer = new LogWriter(database, await findOrganisation(database, DEFAULT_ORGANISATION));
    await writer.record([move('first')]);
    await writer.record([voiding('first')]);
    await writer.record(Array.from({ length: 5000 }, (_, nth) => move(`later-${nth}`)));

    // The count may include earlier transactions, so it is sent off first.
    await writer.record([move('last')]);
    await database.query('SELECT pg_stat_force_next_flush()');
    let entries;
    const alongside = async (sql) => void ([[entries]] = await sql.arrays(ENTRIES_READ));
    await writer.record([voiding('later-4000')], { alongside });
    expect(entries).toBeGreaterThan(0);
    expect(entries).toBeLessThan(10);
  } finally {
    await database.close();
  }
});
