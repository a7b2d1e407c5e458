import { eventFromInput } from '../../src/engine/log/event-input.js';
import { appendLocked } from '../../src/store/append.js';
import { readEvents } from '../../src/store/events.js';
import { LogWriter } from '../../src/store/log-writer.js';
import { lockAwaited } from '../support/database.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const move = (id, fields) => eventFromInput({ id, stockMove: { sku: 'a', at: 0, quantity: 1, ...fields } });
const voiding = (id, event) => eventFromInput({ id, void: { event } });
const moves = (prefix, count) => Array.from({ length: count }, (_, nth) => move(`${prefix}-${nth}`));

async function newLog() {
  const { database, org } = await newWorld();
  return {
    database,
    org,
    writer: new LogWriter(database, org),
    other: new LogWriter(database, org),
    read: () => readEvents(database, org, { after: 0, through: 1e9, limit: 1e6 }),
  };
}

test('positions have no gaps and recorded times never fall, with many writers and refused batches', async () => {
  const { database, org, read } = await newLog();
  const writers = Array.from({ length: 4 }, () => new LogWriter(database, org));
  await writers[0].record([move('taken')]);
  await Promise.all(
    writers.map(async (writer, index) => {
      for (let round = 0; round < 8; round++) {
        const conflicting = writer.record([move(`lost-${index}-${round}`), move('taken', { quantity: 2 })]);
        const good = writer.record(moves(`${index}-${round}`, round === 3 ? 600 : 2));
        await expect(conflicting).rejects.toMatchObject({ code: 'ID_CONFLICT' });
        await good;
      }
    }),
  );
  const events = await read();
  expect(events.map(({ position }) => position)).toEqual(
    Array.from({ length: 1 + 4 * 614 }, (_, nth) => nth + 1),
  );
  const times = events.map(({ recordedMs }) => recordedMs);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test('calls that arrive together share one commit, and each gets its own mark', async () => {
  const { database, org } = await newLog();
  const commits = [];
  const writer = new LogWriter(database, org, ({ appended }) => commits.push(appended.length));
  const receipts = await Promise.all([writer.record(moves('a', 2)), writer.record(moves('b', 3))]);
  expect(commits).toEqual([5]);
  expect(receipts.map(({ mark }) => mark.position)).toEqual([2, 5]);
});

test('the same content in another spelling is a duplicate, in the log, the batch or a shared commit', async () => {
  const { writer } = await newLog();
  const spelt = move('x', { at: '1970-01-01T02:00:00.0004+02:00', to: ' Available ', from: null });
  const together = await Promise.all([writer.record([move('x'), spelt]), writer.record([spelt])]);
  expect(together).toMatchObject([
    { recorded: 1, duplicates: 1 },
    { recorded: 0, duplicates: 1 },
  ]);
  expect(await writer.record([spelt, move('y')])).toMatchObject({ recorded: 1, duplicates: 1 });
});

test('a conflict between callers who share a commit fails only the later one, and names the id', async () => {
  const { writer, read } = await newLog();
  const results = await Promise.allSettled([
    writer.record([move('x')]),
    writer.record([move('y'), move('x', { sku: 'b' })]),
    writer.record([move('y', { quantity: 7 })]),
  ]);
  expect(results[1].reason.message).toContain('The id "x" was given before to an event with other content');
  expect((await read()).map(({ id, body }) => [id, body.quantity])).toEqual([
    ['x', 1],
    ['y', 7],
  ]);
});

test('a writer that waited for the lock sees the id that its holder committed', async () => {
  const { database, org, writer } = await newLog();
  let late;
  await database.transaction(async (sql) => {
    await appendLocked(sql, org, [{ events: [move('x')], domains: [] }], true);
    late = writer.record([move('x', { quantity: 2 })]).catch((error) => error.code);
    await lockAwaited(database);
  });
  expect(await late).toBe('ID_CONFLICT');
});

test("data that the database rejects fails only its own caller's batch", async () => {
  const { writer } = await newLog();
  const unchecked = { ...move('bad'), key: 'nul\0' };
  const results = await Promise.allSettled([
    writer.record([move('x')]),
    writer.record([unchecked]),
    writer.record([move('y')]),
  ]);
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
});

test.each([1, 600])('awkward text comes back exactly from a batch of %i', async (size) => {
  const { writer, read } = await newLog();
  const texts = [
    'tab\there',
    'line\r\nbreak',
    '\\N',
    'back\\slash',
    '\\.',
    'NULL',
    '"{a,b}"',
    "'); --",
    ' 😀 ',
    '😀'.repeat(128),
  ];
  const events = texts.map((text) => move(text, { sku: text, location: text }));
  await writer.record([...events, ...moves('filler', size)]);
  const stored = (await read()).slice(0, texts.length);
  expect(stored.map(({ id, key, body }) => [id, key, body.location])).toEqual(
    texts.map((text) => [text, text, text]),
  );
});

describe('a void', () => {
  const voidedBy = async (read) =>
    Object.fromEntries((await read()).map(({ id, voidedBy }) => [id, voidedBy]));

  test('withdraws its target whichever arrives first, through any writer', async () => {
    const { writer, other, read } = await newLog();
    await writer.record([move('a'), voiding('early', 'b')]);
    await other.record([move('b')]);
    await other.record([voiding('late', 'a'), voiding('again', 'a')]);
    expect(await voidedBy(read)).toEqual({ a: 4, early: null, b: 2, late: null, again: null });
  });

  test('of a void does nothing', async () => {
    const { writer, read } = await newLog();
    await writer.record([
      voiding('first', 'v'),
      move('a'),
      voiding('v', 'a'),
      voiding('last', 'v'),
      voiding('self', 'self'),
    ]);
    expect(await voidedBy(read)).toEqual({ first: null, a: 3, v: null, last: null, self: null });
  });

  test('has no effect on an event that its caller could not have written', async () => {
    const { writer, read } = await newLog();
    await writer.record([move('a')]);
    await writer.record([voiding('late', 'a'), voiding('early', 'b')], { domains: ['GEOFENCE'] });
    await writer.record([move('b')]);
    expect(await voidedBy(read)).toEqual({ a: null, late: null, early: null, b: null });
  });

  test('sent again is a duplicate, and so is its target', async () => {
    const { writer } = await newLog();
    const batch = [move('a'), voiding('v', 'a')];
    await writer.record(batch);
    expect(await writer.record(batch)).toMatchObject({ recorded: 0, duplicates: 2, voidedDuplicates: 1 });
  });
});

test('work done alongside a batch commits or fails with it', async () => {
  const { writer, read } = await newLog();
  const alongside = () => Promise.reject(new Error('no'));
  await expect(writer.record([move('a')], { alongside })).rejects.toThrow('no');
  expect(await read()).toEqual([]);
});

test('a queue that has grown too long refuses at once', async () => {
  const { writer } = await newLog();
  const batch = Array(10_000).fill(move('same'));
  const results = await Promise.allSettled(Array.from({ length: 22 }, () => writer.record(batch)));
  expect(results.map(({ reason }) => reason?.code).slice(-3)).toEqual([
    undefined,
    'UNAVAILABLE',
    'UNAVAILABLE',
  ]);
});

test('keys are listed though an earlier batch that named them was rolled back', async () => {
  const { database, org, writer } = await newLog();
  await expect(
    writer.record(moves('lost', 600), { alongside: () => Promise.reject(new Error('no')) }),
  ).rejects.toThrow();
  await writer.record(moves('kept', 600));
  expect(await database.query('SELECT key, position FROM keys WHERE org = $1', [org])).toEqual([
    { key: 'a', position: 1 },
  ]);
});
