import { PassThrough } from 'node:stream';
import { importStream } from '../../src/ingest/import-stream.js';
import { openSource } from '../../src/ingest/source/open-source.js';
import { eventually } from '../support/eventually.js';
import { useWorlds } from '../support/world.js';
import { jsonLines, standing } from './importing.js';

const newWorld = useWorlds();
const move = (id, quantity) =>
  jsonLines({ id, stockMove: { sku: 'A', at: '2026-01-01T00:00:00Z', quantity } });

/** An import whose input stays open until the test ends it. */
async function piped(options) {
  const world = await newWorld();
  const input = new PassThrough();
  const done = openSource(input, { defaultTimeZone: 'UTC', live: true, maxRowBytes: 200 }).then((source) =>
    importStream(world.database, world.org, source, { name: 'pipe', ...options }).finally(source.close),
  );
  return { input, done, quantities: async () => (await standing(world)).map(({ quantity }) => quantity) };
}

test('lines are recorded as they come, and half a line waits for its end', async () => {
  const { input, done, quantities } = await piped();
  input.write(move('a', 1) + move('b', 2).slice(0, 20));
  await eventually(async () => expect(await quantities()).toEqual([1]));
  input.write(move('b', 2).slice(20) + move('a', 1));
  await eventually(async () => expect(await quantities()).toEqual([1, 2]));
  input.end(move('c', 3).trimEnd());
  expect(await done).toMatchObject({ number: 1, recorded: 3, duplicates: 1 });
});

test.each([
  ['is not JSON', '{"id": \n', 'line 2: "{\\"id\\": " is not a whole JSON value.'],
  ['has a bad field', move('b', 1.5), 'line 2: stockMove.quantity: 1.5 is not a whole number'],
  ['reuses an id', move('a', 2), 'line 2: the id "a" was given before to an event with other content.'],
  ['is not UTF-8', Buffer.from([0xff, 10]), '--encoding'],
  ['is too long', move('b'.repeat(200), 2), 'line 2 has too many bytes'],
])('a line that %s stops the import there', async (_, line, message) => {
  const { input, done, quantities } = await piped();
  input.write(Buffer.concat([move('a', 1), line, move('c', 3)].map((part) => Buffer.from(part))));
  await expect(done).rejects.toThrow(message);
  expect(await quantities()).toEqual([1]);
});

test('bad lines can be skipped, and each is reported when it is met', async () => {
  const skipped = [];
  const { input, done, quantities } = await piped({
    skipBadRows: true,
    onSkip: ({ line }) => skipped.push(line),
  });
  input.end(`${move('a', 1)}${move('a', 2)}nonsense\n${move('b', 3)}`);
  expect(await done).toMatchObject({ recorded: 2, bad: { count: 2 } });
  expect([await quantities(), skipped]).toEqual([
    [1, 3],
    [2, 3],
  ]);
});
