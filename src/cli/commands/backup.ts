import { existsSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { badInput } from '../../engine/refusal.js';
import { databaseCommand, type DatabaseFlags } from '../options.js';
import { described, withUnmigrated } from '../unmigrated.js';
import { writeWhole } from '../write-whole.js';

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
    const contents = await (file === '-'
      ? write(process.stdout)
      : writeWhole(file, { replace: !!flags.force, mode: 0o600 }, write));
    console.error(`Backed up ${described(contents)}.`);
  });
