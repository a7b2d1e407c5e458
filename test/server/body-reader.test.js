import { BodyReader } from '../../src/server/http/body-reader.js';

test('each large body gets its own turn of the event loop, and a small one waits for none', async () => {
  const bodies = new BodyReader(2 ** 20);
  let turn = 0;
  let counting = setImmediate(function count() {
    turn++;
    counting = setImmediate(count);
  });
  const turnOf = (bytes) => bodies.turnFor(Buffer.alloc(bytes)).then(() => turn);
  const turns = await Promise.all([500_000, 500_000, 500, 500_000].map(turnOf));
  clearImmediate(counting);
  expect(turns).toEqual([1, 2, 0, 3]);
});
