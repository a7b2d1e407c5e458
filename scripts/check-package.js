// Installs the package outside the checkout, from a tarball and from git, and uses it as its manual says.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(TIDEMARK_|DATABASE_URL$)/.test(name)),
);
const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, env, encoding: 'utf8' });
const folder = mkdtempSync(join(tmpdir(), 'tidemark-package-'));
try {
  const tarball = run('.', 'npm', 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1);
  const sources = { tarball: join(folder, tarball), git: `git+${pathToFileURL('.').href}` };
  for (const [name, source] of Object.entries(sources)) {
    const project = join(folder, name);
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    run(project, 'npm', 'install', '--loglevel=error', source, '@types/node@20');
    await checkCommand(project);
    checkLibrary(project);
    console.log(`The package works when installed from ${name}.`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

async function checkCommand(project) {
  const bin = join(project, 'node_modules/.bin/tidemark');
  writeFileSync(join(project, 'moves.csv'), 'sku,at,quantity\nSCARF,2026-03-02 09:00,42\n');
  run(project, bin, 'import', 'moves.csv', '--as', 'stockMove');
  const { data } = JSON.parse(run(project, bin, 'query', '{ inventory(sku: "SCARF") { available } }'));
  assert.equal(data.inventory.available, 42);
  run(project, bin, 'export', 'INVENTORY', '--output', 'stock.csv');
  assert.match(readFileSync(join(project, 'stock.csv'), 'utf8'), /SCARF,,available,42/);

  const server = spawn(bin, ['serve', '--port', '0'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  try {
    const [line] = await once(createInterface(server.stdout), 'line', {
      signal: AbortSignal.timeout(60_000),
    });
    const url = /http\S+/.exec(line)[0];
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    assert.equal((await fetch(new URL(script, url))).status, 200);
  } finally {
    server.kill();
    await exited;
  }
}

/** Each example must compile against the package's types, and print what its comment lines say. */
function checkLibrary(project) {
  const examples = [...readFileSync('docs/library.md', 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  assert.ok(examples.length > 0);
  const files = examples.map((_, nth) => `example-${nth}.ts`);
  files.forEach((file, nth) => writeFileSync(join(project, file), examples[nth]));
  const options = [
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    '--types',
    'node',
  ];
  run(project, resolve('node_modules/.bin/tsc'), ...options, ...files);
  for (const [nth, code] of examples.entries()) {
    const printed = run(project, process.execPath, `example-${nth}.js`);
    assert.equal(printed, code.match(/(?<=^\/\/ ).*\n/gm).join(''));
  }
}
