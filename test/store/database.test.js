import { createTestDatabase } from '../support/database.js';

test('bigints arrive as numbers', async () => {
  const database = await createTestDatabase();
  expect(await database.query('SELECT $1::bigint AS one, $2::bigint[] AS many', [5, [0, null]])).toEqual([
    { one: 5, many: [0, null] },
  ]);
  await database.transaction((t) => t.copyIn('COPY progress FROM STDIN', ['1\ta\t3\n']));
  expect(await database.arrays('SELECT * FROM progress')).toEqual([[1, 'a', 3]]);
  await database.close();
});
