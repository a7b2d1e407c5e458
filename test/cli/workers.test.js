import { execFileSync } from 'node:child_process';
import { spawnServer, tidemark } from '../support/cli.js';
import { createTestDatabase } from '../support/database.js';
import { eventually } from '../support/eventually.js';

const STOCK = '{ inventory(sku: "tea") { available } }';
const move = { stockMove: { sku: 'tea', at: '2026-01-01T00:00:00Z', quantity: 1 } };

let database;
let server;
let words;
beforeAll(async () => {
  database = await createTestDatabase();
  words = ['--database-url', database.url, '--workers', '2', '--no-builder'];
  server = await spawnServer(words);
});
afterAll(async () => {
  await server.close();
  await database.close();
});

function workerIds() {
  const rows = execFileSync('ps', ['-A', '-o', 'ppid=', '-o', 'pid='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  return pairs.filter(([parent]) => parent === server.child.pid).map(([, id]) => id);
}

/** Connections are dealt out in turn, so new ones reach every worker. */
const onNewConnection = async (query) => (await server.send({ query }, { connection: 'close' })).json();

test('every worker sees every write, and /metrics adds them up', async () => {
  for (let round = 1; round <= 3; round++) {
    await server.record(move);
    const answers = await Promise.all([1, 2, 3, 4].map(() => onNewConnection(STOCK)));
    expect(answers.map(({ data }) => data.inventory.available)).toEqual([round, round, round, round]);
  }
  expect(await (await server.fetch('/metrics')).text()).toContain(
    'tidemark_request_seconds_count{field="inventory"} 12\n',
  );
});

test('a taken port is one line, however many workers met it', async () => {
  const { code, stderr } = await tidemark(['serve', '--port', new URL(server.url).port, ...words]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^tidemark: Port \d+ on 127.0.0.1 is taken.*\n$/),
  ]);
});

test('a worker that dies is replaced, and none outlives the command', async () => {
  const [victim] = workerIds();
  process.kill(victim, 'SIGKILL');
  await eventually(() => workerIds().filter((id) => id !== victim).length === 2);
  await eventually(async () => (await onNewConnection(STOCK)).data.inventory.available === 3);

  const workers = workerIds();
  expect((await server.close()).code).toBe(0);
  for (const id of workers) expect(() => process.kill(id, 0)).toThrow('ESRCH');
});
