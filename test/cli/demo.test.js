import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { ensureOrganisation } from '../../src/store/organisations.js';
import { spawnTidemark, tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { scratchFolder } from '../support/scratch-folder.js';

const closing = closingAfterEach();

test("the demo prints a curl line that works, keeps off the user's database, and leaves nothing behind", async () => {
  const [database, folder] = [await closing(createTestDatabase()), await closing(scratchFolder())];
  const demo = spawnTidemark(['demo', '--port', '0'], {
    env: { DATABASE_URL: database.url, TMPDIR: folder.path },
  });
  try {
    await new Promise((resolve, reject) => {
      demo.child.stdout.on('data', () => demo.output.stdout.includes('Ctrl+C') && resolve());
      demo.ended.then(({ stderr }) => reject(new Error(stderr)));
    });
    const answer = JSON.parse(execSync(`${/curl .*/.exec(demo.output.stdout)[0]} --silent --noproxy '*'`));
    expect(answer.data).toEqual({ really: { available: 42 }, seenThen: { available: 0 } });
    expect(demo.output.stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/#key=tm_/);
  } finally {
    demo.child.kill('SIGINT');
  }
  expect((await demo.ended).code).toBe(0);
  expect(readdirSync(folder.path)).toEqual([]);
  expect(await database.query('SELECT FROM organisations')).toEqual([]);
}, 120_000);

test('the demo makes no key for an organisation that is not its own', async () => {
  const database = await closing(createTestDatabase());
  await ensureOrganisation(database, 'acme');
  expect(
    await tidemark(['demo', '--port', '0', '--database-url', database.url, '--org', 'acme']),
  ).toMatchObject({
    code: 1,
    stderr: 'tidemark: The organisation "acme" exists and is not a finished demo; give another --org.\n',
  });
});
