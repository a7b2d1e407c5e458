import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { badInput } from '../../engine/refusal.js';
import { databaseCommand, type DatabaseFlags } from '../options.js';
import { described, withUnmigrated } from '../unmigrated.js';

export const command = databaseCommand(
  'backup',
  'Write every organisation to one file, as of one moment; servers may keep running',
  'tidemark backup monday.tidemark.gz',
  'tidemark backup - | tidemark restore - --database-url postgres://tidemark@localhost/tidemark',
)
  .argument('<file>', 'the file to make, or - for standard output')
  .option('--force', 'replace the file if it exists')
  .action(async (file: string, flags: DatabaseFlags & { force?: boolean }) => {
    if (!flags.databaseUrl && !existsSync(flags.data)) {
      throw badInput(`There is no database in ${flags.data}. Check --data, or give --database-url.`);
    }
    if (file === '-' && process.stdout.isTTY)
      throw badInput('A backup is not text. Name a file, or pipe it.');
    const { writeBackup } = await import('../../store/backup/write-backup.js');
    const write = (output: Writable) => withUnmigrated(flags, (database) => writeBackup(database, output));
    const contents = await (file === '-' ? write(process.stdout) : writeWhole(file, !!flags.force, write));
    console.error(`Backed up ${described(contents)}.`);
  });

/** The file takes its name only once it is complete and on disk, and only its owner can read it. */
async function writeWhole<T>(
  file: string,
  force: boolean,
  write: (output: Writable) => Promise<T>,
): Promise<T> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw badInput(`${file} is not a plain file. Name one, or give - and redirect.`);
  if (existing && !force) throw badInput(`${file} exists. Choose another name, or replace it with --force.`);

  const draft = `${file}.${process.pid}.partial`;
  const output = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  await once(output, 'open');
  try {
    const result = await write(output);
    await rename(draft, file);
    return result;
  } finally {
    output.destroy();
    await rm(draft, { force: true });
  }
}
