import { join } from 'node:path';
import { eventFromInput } from '../../src/engine/log/event-input.js';
import { connect } from '../../src/store/database.js';
import { LogWriter } from '../../src/store/log-writer.js';
import { spawnServer, tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { startReplicatedServer } from '../support/private-server.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { startTestServer } from '../support/server.js';
import { startWire } from '../support/wire.js';
import { move, record, stock } from './client.js';

const closing = closingAfterEach();
const longTest = process.env.FAULT_ROUNDS > 1 ? test : test.skip;
const serve = async (url) =>
  closing(startTestServer({ database: await closing(connect(url)), logLevel: 'silent' }));
const unavailable = (message) => ({ status: 503, code: 'UNAVAILABLE', message });
const AWAY = unavailable('The database is not available. Try again shortly.');

async function behindWire() {
  const database = await closing(createTestDatabase({ local: true }));
  return { database, wire: await closing(startWire(database.url)) };
}

test('while the database is away or full, callers are told so, and the server recovers by itself', async () => {
  const { database, wire } = await behindWire();
  const server = await serve(wire.url);
  const probes = () =>
    Promise.all(['/healthz', '/readyz'].map(async (path) => (await server.fetch(path)).status));
  await record(server, [move('a', 'tea')]);
  expect(await stock(server, 'tea')).toMatchObject({ available: 1 });

  wire.down = true;
  wire.cutAll();
  expect(await stock(server, 'tea')).toMatchObject(AWAY);
  expect(await record(server, [move('b', 'tea')])).toMatchObject(AWAY);
  await eventually(async () => expect(await probes()).toEqual([200, 503]));
  wire.down = false;
  await eventually(async () => expect(await probes()).toEqual([200, 200]));

  await database.query(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION no_room()`);
  expect(await record(server, [move('b', 'tea')])).toMatchObject(
    unavailable("The database's disk is full. Try again once space has been freed."),
  );
  expect(await stock(server, 'tea')).toMatchObject({ available: 1 });
  await database.query('DROP TRIGGER no_room ON events');
  await record(server, [move('b', 'tea')]);
  expect(await stock(server, 'tea')).toMatchObject({ available: 2 });
});

test('writes that pile up are refused, and not queued without end', async () => {
  const { wire } = await behindWire();
  const writer = new LogWriter(await closing(connect(wire.url)), 1);
  wire.down = true;
  wire.cutAll();
  const events = Array(10_000).fill(eventFromInput(move('a', 'tea')));
  const outcomes = Array.from({ length: 100 }, () => writer.record(events).catch(({ message }) => message));
  expect(await Promise.race(outcomes)).toBe('Too many events are waiting to be written; try again shortly.');
  expect(new Set(await Promise.all(outcomes))).toContain(AWAY.message);
});

test('after a failover to an earlier point, nothing of the lost future is answered, nor are its keys honoured', async () => {
  const { primary, replica, promote } = await closing(startReplicatedServer());
  const wire = await closing(startWire(primary.url));
  const server = await serve(wire.url);
  await record(server, [move('kept', 'tea', 1)]);
  await promote();
  await record(server, [move('lost', 'tea', 100)]);
  const partner = await server.withKey(['INVENTORY_READ']);
  const lost = await stock(partner, 'tea');
  expect(lost.available).toBe(101);

  wire.redirect(replica.url);
  const after = await eventually(() =>
    stock(server, 'tea').then((answer) => answer.status === 200 && answer),
  );
  expect(after.available).toBe(1);
  expect(await stock(partner, 'tea')).toMatchObject({ code: 'UNAUTHENTICATED' });
  expect(await stock(server, 'tea', lost.extensions.mark)).toMatchObject({ code: 'BAD_USER_INPUT' });
});

test('nor after a restore, even once the new history is as long as the lost one, or longer', async () => {
  const database = await closing(createTestDatabase());
  const file = join((await closing(scratchFolder())).path, 'backup');
  const command = (...words) => tidemark([...words, '--database-url', database.url]);
  const [server, other] = await Promise.all([serve(database.url), serve(database.url)]);
  await record(server, [move('kept', 'tea', 1)]);
  await command('backup', file);
  await record(server, [move('lost', 'tea', 100)]);
  const lost = await stock(server, 'tea');
  expect(lost.available).toBe(101);

  await command('restore', file, '--force');
  await record(other, [move('lost', 'tea', 20)]);
  expect(await stock(server, 'tea')).toMatchObject({ available: 21 });
  expect(await stock(server, 'tea', lost.extensions.mark)).toMatchObject({ code: 'BAD_USER_INPUT' });

  await command('restore', file, '--force');
  await record(other, [move('x', 'coffee'), move('y', 'tea', 4)]);
  expect(await stock(server, 'tea')).toMatchObject({ available: 5 });
});

longTest.each([
  ['before COMMIT', 'COMMIT\0'],
  ['in COPY', '\tstockMove\t'],
])("a server that freezes %s does not keep the organisation's lock", async (_, lastWords) => {
  const { database, wire } = await behindWire();
  const [frozen, other] = await Promise.all([
    closing(spawnServer(['--database-url', wire.url])),
    serve(database.url),
  ]);
  await closing({ close: () => frozen.child.kill('SIGCONT') });
  let unanswered;
  await new Promise((froze) => {
    wire.onSend = (chunk, link) => {
      if (!chunk.includes(lastWords)) return;
      wire.onSend = undefined;
      link.mute.toDatabase = true;
      froze(frozen.child.kill('SIGSTOP'));
    };
    unanswered = record(frozen, [move('a', 'tea', 100), { id: 'v', void: { event: 'none' } }]);
  });
  expect(await record(other, [move('b', 'tea')])).toMatchObject({ status: 200 });
  frozen.child.kill('SIGCONT');
  expect(await unanswered).toMatchObject(AWAY);
  expect(await stock(frozen, 'tea')).toMatchObject({ available: 1 });
});
