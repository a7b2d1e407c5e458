import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_WAITING } from '../../../src/store/connection/pool.js';
import { connect } from '../../../src/store/database.js';
import { closingAfterEach } from '../../support/closing.js';
import { createTestDatabase } from '../../support/database.js';
import { eventually } from '../../support/eventually.js';
import { startWire } from '../../support/wire.js';

const closing = closingAfterEach();
const AWAY = { code: 'UNAVAILABLE', message: 'The database is not available. Try again shortly.' };
const OVERLOADED = { code: 'UNAVAILABLE', message: 'The database is overloaded. Try again shortly.' };
const IMPATIENT = { timeoutMs: 800 };
const failure = (promise) =>
  promise.then(
    () => 'no failure',
    ({ code, message }) => ({ code, message }),
  );

let direct, wire;
beforeEach(async () => {
  direct = await closing(createTestDatabase({ empty: true, local: true }));
  await direct.query('CREATE TABLE numbers (n bigint); INSERT INTO numbers VALUES (0)');
  wire = await closing(startWire(direct.url));
});
const open = (options) => closing(eventually(() => connect(wire.url, options)));
const recovers = (database) => eventually(() => database.query('SELECT'));

describe('connecting', () => {
  test('names the place, the cause and the remedy, and never the password', async () => {
    const url = new URL(wire.url);
    url.password = 'hunter2';
    url.pathname = 'missing';
    const start = `Cannot connect to PostgreSQL at ${url.host}: `;
    expect((await failure(connect(url.href))).message).toBe(
      `${start}database "missing" does not exist. Create it with createdb, or name another in the database URL.`,
    );
    await wire.close();
    expect((await failure(connect(url.href))).message).toBe(
      `${start}connect ECONNREFUSED ${url.host}. Check that it is running and that the database URL is right.`,
    );
  });

  test.each(['tidemark', 'mysql://127.0.0.1/x', 'postgres://u:secret@127.0.0.1:port/x'])(
    '%s is no URL',
    async (url) => {
      expect((await failure(connect(url))).message).toBe(
        'The database URL cannot be read. Write it as postgres://USER:PASSWORD@HOST:PORT/NAME.',
      );
    },
  );
});

test('while the database is away statements are refused, and afterwards they work', async () => {
  const database = await open();
  wire.down = true;
  wire.cutAll();
  expect(await failure(database.query('SELECT'))).toEqual(AWAY);
  expect(await failure(database.transaction(async () => {}))).toEqual(AWAY);
  wire.down = false;
  expect(await database.query('SELECT')).toEqual([{}]);
});

describe.each([
  ['cut', () => wire.cutAll()],
  ['ended by PostgreSQL', (pid) => direct.query('SELECT pg_terminate_backend($1)', [pid])],
])('a connection that is %s', (_, end) => {
  const rows = '1\n'.repeat(20_000);
  test.each([
    ['between statements', (_, end) => end().then(() => sleep(20))],
    ['in a statement', (sql, end) => Promise.all([sql.query('SELECT pg_sleep(60)'), end()])],
    [
      'in COPY FROM',
      (sql, end) =>
        sql.copyIn(
          'COPY numbers FROM STDIN',
          (async function* () {
            yield* [rows, rows];
            await end();
            for (;;) yield sleep(1, rows);
          })(),
        ),
    ],
    [
      'in COPY TO',
      async (sql, end) => {
        let ending;
        const endless = 'COPY (SELECT generate_series(1, 1e9::int)) TO STDOUT';
        for await (const chunk of sql.copyOut(endless)) await (ending ??= end(chunk));
      },
    ],
  ])('%s fails its transaction and nothing else', async (_, work) => {
    const database = await open();
    const transaction = database.transaction(async (sql) => {
      const [[pid]] = await sql.arrays('SELECT pg_backend_pid()');
      await work(sql, async () => end(pid));
    });
    expect(await failure(transaction)).toEqual(AWAY);
    expect(await database.arrays('SELECT count(*) FROM numbers')).toEqual([[1]]);
  });
});

test('a database that goes silent does not leave a statement hanging', async () => {
  const database = await open(IMPATIENT);
  wire.silent = true;
  wire.muteAll();
  expect(await failure(database.query('SELECT'))).toEqual(AWAY);
  wire.silent = false;
  await recovers(database);
});

test('nor does one that goes silent as a connection is being set up', async () => {
  wire.onSend = (chunk, link) => (link.mute.toDatabase ||= chunk.includes('pg_backend_pid'));
  expect((await failure(connect(wire.url, IMPATIENT))).message).toMatch(/^Cannot connect to PostgreSQL/);
});

test('nor does one connection that goes silent', async () => {
  const database = await open(IMPATIENT);
  wire.muteAll();
  expect(await failure(database.query('SELECT'))).toEqual(AWAY);
  await recovers(database);
});

test('a statement that is merely slow may finish', async () => {
  const database = await open({ timeoutMs: 2000 });
  expect(await database.arrays('SELECT 1 FROM pg_sleep(2.2)')).toEqual([[1]]);
});

test('a queue that is too long, or too slow, is refused', async () => {
  const database = await open({ poolSize: 1, ...IMPATIENT });
  await database.transaction(async () => {
    const queued = Array.from({ length: MAX_WAITING }, () => failure(database.query('SELECT')));
    const oneMore = failure(database.query('SELECT'));
    expect(await Promise.race([oneMore, sleep(0, 'queued')])).toEqual(OVERLOADED);
    expect(await Promise.all(queued)).toEqual(queued.map(() => OVERLOADED));
  });
});

test.each([
  ['disk_full', "The database's disk is full. Try again once space has been freed."],
  ['read_only_sql_transaction', 'The database is read-only at present. Try again shortly.'],
  ['too_many_connections', OVERLOADED.message],
])('%s is a refusal', async (condition, message) => {
  expect(await failure(direct.query(`DO 'BEGIN RAISE ${condition}; END'`))).toEqual({
    code: 'UNAVAILABLE',
    message,
  });
});

test.each([
  ['between statements', (frozen) => frozen.query('SELECT'), 'SELECT'],
  ['in COPY', (frozen) => frozen.copyIn('COPY numbers FROM STDIN', ['777\n']), '777'],
])('a writer that freezes %s loses its lock to the next', async (_, work, lastWords) => {
  const [writer, next] = [
    await open({ timeoutMs: 600_000 }),
    await closing(connect(direct.url, { timeoutMs: 2000 })),
  ];
  let frozen;
  await new Promise((locked) => {
    const write = async (transaction) => {
      await transaction.query('UPDATE numbers SET n = n + 100');
      wire.onSend = (chunk, link) => (link.mute.toDatabase ||= chunk.includes(lastWords));
      locked();
      await work(transaction);
    };
    frozen = failure(writer.transaction(write, { patienceMs: 1500 }));
  });
  expect(await next.arrays('UPDATE numbers SET n = n + 1 RETURNING n')).toEqual([[1]]);
  expect(await frozen).toEqual(AWAY);
});
