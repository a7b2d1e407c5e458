import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { ADMIN_KEY, Client } from './server.js';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command, with none of the caller's own settings. `output` grows as it prints. */
export function spawnTidemark(words, { env, input, cwd } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TIDEMARK_|DATABASE_URL$)/.test(name));
  const child = spawn(process.execPath, [BIN, ...words], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  return { child, output, ended };
}

/** Runs the built command to its end: `{ code, stdout, stderr }`. */
export const tidemark = (words, options) => spawnTidemark(words, options).ended;

/** `tidemark serve` on a free port, as a client with its admin key. `close(signal?)` gives how it ended. */
export async function spawnServer(words, { env, ...options } = {}) {
  const { child, output, ended } = spawnTidemark(['serve', '--port', '0', ...words], {
    ...options,
    env: { TIDEMARK_ADMIN_KEY: ADMIN_KEY, ...env },
  });
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const [, found] = /listening on (\S+)\n/.exec(output.stdout) ?? [];
      if (found) resolve(found);
    });
    void ended.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
  });
  const close = (signal = 'SIGTERM') => (child.kill(signal), ended);
  return Object.assign(new Client(url), { child, output, close });
}
