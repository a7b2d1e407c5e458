import { connect, violates } from '../../src/store/database.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { startPgBouncer, testWithPgBouncer } from '../support/pgbouncer.js';

const closing = closingAfterEach();
const SETTINGS = `SELECT current_setting('jit'), current_setting('enable_seqscan'), current_setting($1)`;

async function withTable(defaults = '') {
  const database = await closing(createTestDatabase({ empty: true, local: true }));
  await database.query('CREATE TABLE numbers (n bigint CONSTRAINT numbers_n PRIMARY KEY)');
  if (defaults)
    await database.query(`ALTER DATABASE ${new URL(database.url).pathname.slice(1)} SET ${defaults}`);
  return database.url;
}

describe.each([
  ['straight to PostgreSQL', test, (url) => url],
  ['through PgBouncer', testWithPgBouncer, async (url) => (await closing(startPgBouncer(url))).url],
])('%s', (_, test, route) => {
  const open = async (defaults) => closing(connect(await route(await withTable(defaults))));

  test('values keep their types, on whichever session a statement lands', async () => {
    const database = await open();
    const text = 'SELECT $1::bigint AS one, $2::bigint[] AS many, $3::json AS json, $4::bytea AS bytes';
    const numbers = Array.from({ length: 40 }, (_, n) => n);
    const rows = await Promise.all(
      numbers.map((n) => database.query(text, [n, [0, null], { n }, Buffer.of(n)])),
    );
    expect(rows).toEqual(numbers.map((n) => [{ one: n, many: [0, null], json: { n }, bytes: Buffer.of(n) }]));
  });

  test('a statement runs again after a failure, even one in its very first run', async () => {
    const database = await open();
    const ratio = (divisor) => database.query('SELECT 6 / $1::int AS ratio', [divisor]);
    const circular = {};
    circular.self = circular;
    await expect(ratio('six')).rejects.toThrow('invalid input syntax');
    await expect(ratio(0)).rejects.toThrow('division by zero');
    expect(await ratio(2)).toEqual([{ ratio: 3 }]);
    await expect(ratio(circular)).rejects.toThrow('circular');
    expect(await ratio(3)).toEqual([{ ratio: 2 }]);
  });

  test('of several statements, the rows are those of the last', async () => {
    const database = await open();
    expect(await database.query(`SELECT 1 AS one; SELECT 'b' AS two`)).toEqual([{ two: 'b' }]);
    expect(await database.query('SELECT 1 AS one; DELETE FROM numbers')).toEqual([]);
  });

  test('commits are durable and JIT is off, whatever the defaults', async () => {
    const database = await open('synchronous_commit = off');
    const settings = (sql) => sql.arrays(SETTINGS, ['synchronous_commit']);
    expect(await settings(database)).toEqual([['off', 'off', 'on']]);
    expect(await database.transaction(settings)).toEqual([['off', 'off', 'on']]);
  });

  test('a stricter synchronous_commit is left alone', async () => {
    const database = await open('synchronous_commit = remote_apply');
    expect(await database.arrays(SETTINGS, ['synchronous_commit'])).toEqual([['off', 'off', 'remote_apply']]);
  });

  test('COPY goes in and comes out', async () => {
    const database = await open();
    let text = '';
    await database.transaction(async (transaction) => {
      await transaction.copyIn('COPY numbers FROM STDIN', ['1\n2', Buffer.from('3\n')]);
      for await (const chunk of transaction.copyOut('COPY numbers TO STDOUT')) text += chunk;
    });
    expect(text).toBe('1\n23\n');
  });

  test('a transaction that fails leaves nothing, and its error is passed on as it is', async () => {
    const database = await open();
    const broken = Object.assign(new Error('the source broke'), { code: 'ECONNRESET' });
    function* failing() {
      yield '1\n';
      throw broken;
    }
    const copy = (data) =>
      database.transaction((transaction) => transaction.copyIn('COPY numbers FROM STDIN', data));
    await expect(copy(failing())).rejects.toBe(broken);
    expect(violates(await copy(['1\n1\n']).catch((error) => error), 'numbers_n')).toBe(true);
    expect(await database.query('SELECT * FROM numbers')).toEqual([]);
  });

  test('a transaction cannot seem to commit after a failure that it ignored', async () => {
    const database = await open();
    const careless = database.transaction((transaction) => transaction.query('SELECT 1 / 0').catch(() => {}));
    await expect(careless).rejects.toThrow('current transaction is aborted');
  });

  test('a transaction cannot be used once it has ended', async () => {
    const ended = await (await open()).transaction(async (transaction) => transaction);
    await expect(ended.query('INSERT INTO numbers VALUES (1)')).rejects.toThrow('The transaction has ended.');
  });

  test('a consistent transaction does not see later commits', async () => {
    const database = await open();
    const counts = (options) =>
      database.transaction(async (transaction) => {
        const count = async () => (await transaction.arrays('SELECT count(*) FROM numbers'))[0][0];
        const before = await count();
        await database.query('INSERT INTO numbers VALUES ($1)', [before]);
        return [before, await count()];
      }, options);
    expect(await counts({ consistent: true })).toEqual([0, 0]);
    expect(await counts()).toEqual([1, 2]);
  });
});

test('straight to PostgreSQL, a statement is prepared once and has a generic plan', async () => {
  const database = await closing(connect(await withTable(), { poolSize: 1 }));
  for (const n of [1, 2, 3]) await database.query('SELECT * FROM numbers WHERE n = $1', [n]);
  expect(await database.arrays('SELECT generic_plans, custom_plans FROM pg_prepared_statements')).toEqual([
    [3, 0],
  ]);
});

testWithPgBouncer('through PgBouncer, nothing is left on the sessions that others share', async () => {
  const { url } = await closing(startPgBouncer(await withTable()));
  const database = await closing(connect(url));
  await database.query('SELECT $1::int', [1]);
  await database.transaction((transaction) => transaction.query('SELECT $1::int', [1]));
  const left = `SELECT name FROM pg_prepared_statements UNION ALL
    SELECT name FROM pg_settings WHERE name IN ('jit', 'enable_seqscan', 'plan_cache_mode') AND setting <> reset_val`;
  expect(await database.query(left)).toEqual([]);
});
