import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { badInput } from '../engine/refusal.js';
import { beforeFatalSignal } from '../store/embedded/fatal-signals.js';

/**
 * The file takes its name only once it is complete and on disk, and an interruption leaves nothing behind.
 * `write` must end the stream and wait for that. A file that is replaced passes on its permissions.
 */
export async function writeWhole<T>(
  file: string,
  { replace, mode }: { replace: boolean; mode?: number },
  write: (output: Writable) => Promise<T>,
): Promise<T> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw badInput(`${file} is not a plain file. Name one, or give - and redirect.`);
  if (existing && !replace)
    throw badInput(`${file} exists. Choose another name, or replace it with --force.`);

  const target = existing ? await realpath(file) : file;
  const draft = `${target}.${process.pid}.partial`;
  const output = createWriteStream(draft, { flags: 'wx', mode: mode ?? existing?.mode, flush: true });
  await once(output, 'open').catch((error: NodeJS.ErrnoException) => {
    throw badInput(`${file} cannot be written (${error.code}). Check that its folder exists and is yours.`);
  });
  const discard = () => rm(draft, { force: true });
  const callOff = beforeFatalSignal(discard);
  try {
    const result = await write(output);
    await rename(draft, target);
    return result;
  } finally {
    output.destroy();
    await discard().finally(callOff);
  }
}
