import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { ADMIN_KEY, Client } from './client.js';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PEER = fileURLToPath(new URL('mercurius.js', import.meta.url));
const CONSTANT = fileURLToPath(new URL('../peers/constant.js', import.meta.url));

export const startConstant = () => startServer((port) => [CONSTANT, port]);

export const startTidemark = (data, flags = []) =>
  startServer((port) => [BIN, 'serve', '--port', port, '--database-url', data.url, ...flags]);

export const startPeer = (data, module, flags = []) =>
  startServer((port) => [PEER, port, data.url, String(module), ...flags]);

/** Runs a command to its end, and gives its output and how long it took. */
export async function runCommand(words) {
  const started = performance.now();
  const child = spawn(process.execPath, [BIN, ...words]);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`tidemark ${words[0]} failed: ${output.stderr}${output.stdout}`);
  return { ...output, ms: performance.now() - started };
}

export const residentMegabytes = (pid) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function startServer(argumentsFor) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { ...process.env, TIDEMARK_ADMIN_KEY: ADMIN_KEY, NODE_ENV: 'production' };
  const nodeFlags = process.env.BENCH_NODE_FLAGS?.split(' ') ?? [];
  const started = performance.now();
  const child = spawn(process.execPath, [...nodeFlags, ...argumentsFor(String(port))], { env });
  const exited = once(child, 'exit');
  let log = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  const isReady = () =>
    fetch(`${url}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null) throw new Error(`A server did not start: ${log}`);
    await sleep(20);
  }
  const client = new Client(port);
  return {
    url,
    port,
    pid: child.pid,
    readyMs: performance.now() - started,
    log: () => log,
    residentMegabytes: () => residentMegabytes(child.pid),
    ask: (query, variables) => client.ask({ query, variables }),
    async stop() {
      client.close();
      child.kill();
      await exited;
    },
  };
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}
