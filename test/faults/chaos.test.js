import { Random } from '../../src/engine/random.js';
import { spawnServer, tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { startPgBouncer, testWithPgBouncer } from '../support/pgbouncer.js';
import { startPrivateServer } from '../support/private-server.js';
import { startWire } from '../support/wire.js';
import { stock } from './client.js';
import { FAULTS } from './faults.js';
import { Workload } from './workload.js';

/** A round is every fault once, in an order that follows from the seed. */
const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 1);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const TIMEOUT_MS = 120_000 * ROUNDS;
const closing = closingAfterEach();

async function twoServersSurvive(route) {
  // These defaults would lose the last ten seconds of commits in a crash, if Tidemark let them stand.
  const postgres = await closing(startPrivateServer({ synchronous_commit: 'off', wal_writer_delay: '10s' }));
  const { url, wire } = await route(postgres.url);
  const serve = () => closing(spawnServer(['--database-url', url]));
  const servers = await Promise.all([serve(), serve()]);
  const workload = await closing(new Workload(servers, SEED));
  const progress = () => {
    const before = workload.accounts.map(({ acknowledged }) => acknowledged);
    return eventually(() => workload.accounts.every(({ acknowledged }, n) => acknowledged > before[n]));
  };

  const random = new Random(SEED);
  for (let round = 0; round < ROUNDS; round++) {
    for (const faults = Object.values(FAULTS); faults.length > 0; expect(workload.wrongs).toEqual([])) {
      await progress();
      const [fault] = faults.splice(random.integer(0, faults.length - 1), 1);
      await fault({ servers, serve, postgres, wire, workload }, random);
    }
  }
  await progress();
  await workload.stop();

  const { counts, wrongs, accounts, answers } = workload;
  expect(wrongs).toEqual([]);
  expect(counts.retries).toBeGreaterThan(0);
  const log =
    'SELECT count(*), count(DISTINCT id), max(position), (SELECT position FROM organisations) FROM events';
  expect(await postgres.database.arrays(log)).toEqual([Array(4).fill(counts.events)]);
  for (const server of servers) {
    const ask = (sku, knownAt) =>
      eventually(async () => (await stock(server, sku, knownAt)).available ?? false);
    for (const { sku, acknowledged } of accounts) expect(await ask(sku)).toBe(acknowledged);
    for (const { sku, mark, available } of answers) expect(await ask(sku, mark)).toBe(available);
  }
  expect((await tidemark(['verify', '--database-url', url])).stdout).toBe(
    'All derived data agrees with the log.\n',
  );
  if (ROUNDS > 1)
    console.log({ faults: ROUNDS * Object.keys(FAULTS).length, ...counts, marksAskedAgain: answers.length });
}

test(
  'no fault loses or doubles an event, or makes a read stale',
  () =>
    twoServersSurvive(async (url) => {
      const wire = await closing(startWire(url));
      return { url: wire.url, wire };
    }),
  TIMEOUT_MS,
);

testWithPgBouncer(
  'nor through PgBouncer',
  () => twoServersSurvive((url) => closing(startPgBouncer(url))),
  TIMEOUT_MS,
);
