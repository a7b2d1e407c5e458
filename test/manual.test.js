import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getOperationAST, parse, printSchema, validate } from 'graphql';
import { populateDemo } from '../src/demo/populate.js';
import { schema } from '../src/resolvers/schema.js';
import { tidemark } from './support/cli.js';
import { startTestServer } from './support/server.js';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

test('schema.graphql is current; "npm run schema" writes it', () => {
  expect(read('schema.graphql')).toBe(`${printSchema(schema)}\n`);
});

describe('against the demo', () => {
  let server;
  let demo;
  beforeAll(async () => {
    server = await startTestServer();
    demo = await server.newOrganisation();
    await populateDemo(server.database, demo.org);
  }, 120_000);
  afterAll(() => server.close());

  test.each(pages.filter((page) => blocks(page, 'graphql').length > 0))(
    'every operation in %s runs',
    async (page) => {
      for (const source of blocks(page, 'graphql')) {
        const document = parse(source);
        const overWebSocket = getOperationAST(document).operation === 'subscription';
        const errors = overWebSocket ? validate(schema, document) : ((await demo.post(source)).errors ?? []);
        expect({ source, errors }).toEqual({ source, errors: [] });
      }
    },
  );

  test("the README's query gives the answer that it shows", async () => {
    expect(await demo.ask(blocks('README.md', 'graphql')[0])).toEqual(
      JSON.parse(blocks('README.md', 'json')[0]),
    );
  });
});

test.each(pages)('every link in %s leads somewhere', (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w\- ]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('every command has an example in its help, and knows the options that the manual gives it', async () => {
  const helps = new Map();
  async function explore(words) {
    const { stdout } = await tidemark([...words, '--help']);
    helps.set(words.join(' '), stdout);
    const names =
      stdout
        .split('Commands:')[1]
        ?.split('\n\n')[0]
        .match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
    for (const name of names) await explore([...words, name]);
  }
  await explore([]);
  expect(
    [...helps].filter(([, help]) => !/Examples?:\n.*tidemark /.test(help)).map(([name]) => name),
  ).toEqual([]);

  const lines = pages
    .flatMap((page) => blocks(page, 'sh'))
    .flatMap((code) => code.replaceAll('\\\n', '').split(/[\n|]/));
  const unknown = lines.flatMap((line) => {
    const [, first, second, rest] = /(?:^|\s)tidemark ([a-z]+) ?([a-z]+\b)?(.*)/.exec(line) ?? [];
    const help = helps.get(`${first} ${second}`) ?? helps.get(first);
    return first
      ? (rest.match(/(?<= )--[a-z-]+/g) ?? [])
          .filter((flag) => !help?.includes(flag))
          .map((flag) => `${first} ${flag}`)
      : [];
  });
  expect(unknown).toEqual([]);
});
