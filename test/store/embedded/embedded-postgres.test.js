import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { serverPid } from '../../../src/store/embedded/lock-file.js';
import { closingAfterEach } from '../../support/closing.js';
import { run } from '../../support/database.js';
import { eventually } from '../../support/eventually.js';
import { scratchFolder } from '../../support/scratch-folder.js';

const MEMBER = fileURLToPath(new URL('member.js', import.meta.url));
const isRoot = process.geteuid() === 0;
const testAsRoot = isRoot && process.platform === 'linux' ? test : test.skip;
const ORDINARY_USER = isRoot ? 1 : undefined;
const closing = closingAfterEach();

let parent, dataDir;
beforeEach(async () => {
  parent = (await closing(scratchFolder())).path;
  dataDir = join(parent, 'data');
});
const inCluster = (name = '') => join(dataDir, 'postgres', name);
const server = () => serverPid(inCluster());

/** `said` is the member's URL, or why it has none. */
async function member({ uid = '', env } = {}) {
  const child = spawn(process.execPath, [MEMBER, dataDir, uid], { env: { ...process.env, ...env } });
  const exited = once(child, 'exit');
  child.stdin.on('error', () => {});
  const [said] = await once(createInterface(child.stdout), 'line');
  return closing({
    said,
    ask: async (statement) => (await run(said, statement)).flat(),
    close: () => (child.stdin.end(), exited),
    kill: (signal = 'SIGKILL') => (child.kill(signal), exited),
  });
}

test('those who start together share one server, which stops with the last of them and keeps its data', async () => {
  const [first, second] = await Promise.all([member(), member()]);
  await first.ask('CREATE TABLE kept AS SELECT 7');
  await first.close();
  expect(await second.ask('TABLE kept')).toEqual([7]);
  await second.close();
  expect(server()).toBeUndefined();
  expect(readdirSync(dataDir)).toEqual(['postgres', 'postgres.log']);

  const [third, fourth] = await Promise.all([member(), member()]);
  expect(await third.ask('TABLE kept')).toEqual([7]);
  const [fifth] = await Promise.all([member(), third.close(), fourth.close()]);
  expect(await fifth.ask('TABLE kept')).toEqual([7]);
  expect(await fifth.kill('SIGINT')).toEqual([null, 'SIGINT']);
  expect(server()).toBeUndefined();
});

test('it is durable and private, under a private parent and a path too long for a socket', async () => {
  dataDir = join(parent, `a b%20'ü,#?`.repeat(12));
  const { ask } = await member({ env: { PGDATA: '/nowhere', PGPORT: '1', LANG: 'xx_XX' } });
  const settings = ['fsync', 'full_page_writes', 'listen_addresses', 'server_encoding'];
  expect(await ask(`SELECT ${settings.map((name) => `current_setting('${name}')`)}`)).toEqual([
    'on',
    'on',
    '',
    'UTF8',
  ]);
  for (const path of [dataDir, inCluster(), inCluster('.s.PGSQL.5432'), join(dataDir, 'postgres.log')]) {
    expect(statSync(path).mode & 0o077).toBe(0);
  }
});

test('it survives SIGKILL of its members, of itself and of both', async () => {
  const first = await member();
  await first.ask('CREATE TABLE kept AS SELECT 7');
  const pid = server();
  await first.kill();
  const second = await member();
  expect(server()).toBe(pid);

  process.kill(pid, 'SIGKILL');
  await eventually(() => ![pid, undefined].includes(server()));
  expect(await eventually(() => second.ask('TABLE kept'))).toEqual([7]);

  await second.kill();
  process.kill(server(), 'SIGKILL');
  // As when a container restarts, and the number in the lock file goes to some other process.
  const other = spawn('sleep', ['600']);
  await closing({ close: () => other.kill() });
  for (const lock of existsSync('/proc') ? ['postmaster.pid', '.s.PGSQL.5432.lock'] : []) {
    writeFileSync(inCluster(lock), readFileSync(inCluster(lock), 'utf8').replace(/^\d+/, other.pid));
  }
  const third = await member();
  expect(await third.ask('TABLE kept')).toEqual([7]);
  await third.close();
  expect([server(), other.signalCode]).toEqual([undefined, null]);
});

test('with no PostgreSQL installed it uses the packaged one, and from then on needs that version', async () => {
  const first = await member({ env: { TIDEMARK_POSTGRES_BIN: parent } });
  expect(await first.ask('SHOW server_version')).toEqual([expect.stringMatching(/^18\./)]);
  await first.close();
  const second = await member();
  expect(await second.ask('SHOW server_version')).toEqual([expect.stringMatching(/^18\./)]);
  await second.close();

  writeFileSync(inCluster('PG_VERSION'), '9\n');
  expect((await member()).said).toBe(
    'The embedded database was made by PostgreSQL 9, which was not found. Install that version, or name its folder in TIDEMARK_POSTGRES_BIN.',
  );
});

test('a folder that cannot be written, and a server that cannot start, get one line', async () => {
  mkdirSync(dataDir, 0o500);
  expect((await member({ uid: ORDINARY_USER })).said).toBe(
    `Cannot write to ${dataDir}: permission denied. Choose another folder with --data.`,
  );
  for (dataDir of ['/proc/tidemark/data', MEMBER]) expect((await member()).said).toMatch(/^Cannot write to /);
  dataDir = join(parent, 'other');
  await (await member()).close();
  writeFileSync(inCluster('postgresql.auto.conf'), 'wal_level = minimal\n');
  expect((await member()).said).toBe(
    `The embedded database in ${dataDir} did not start: WAL streaming (max_wal_senders > 0) requires wal_level "replica" or "logical". Put that right, or give --database-url.`,
  );
});

testAsRoot("an ordinary user can run it, and root can use that user's without taking it over", async () => {
  chownSync(parent, ORDINARY_USER, ORDINARY_USER);
  await (await member({ uid: ORDINARY_USER })).close();
  const root = await member();
  await root.ask('CREATE TABLE kept AS SELECT 7');
  await root.close();
  expect(await (await member({ uid: ORDINARY_USER })).ask('TABLE kept')).toEqual([7]);
});

testAsRoot('root can run it where user namespaces are not to be had, as in Docker', async () => {
  const bin = join(parent, 'bin');
  mkdirSync(bin);
  symlinkSync(execFileSync('which', ['false'], { encoding: 'utf8' }).trim(), join(bin, 'unshare'));
  const { ask } = await member({ env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(await ask('SELECT 7')).toEqual([7]);
  expect(statSync(inCluster()).uid).not.toBe(0);
});
