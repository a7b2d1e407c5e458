import { open } from 'node:fs/promises';
import { databaseCommand, type DatabaseFlags } from '../options.js';
import { described, withUnmigrated } from '../unmigrated.js';

export const command = databaseCommand(
  'restore',
  'Load a backup into an empty database, all or nothing',
  'tidemark restore monday.tidemark.gz --database-url postgres://tidemark@localhost/tidemark',
)
  .argument('<file>', 'a file made by "tidemark backup", or - for standard input')
  .option('--force', 'replace every organisation that the database holds')
  .action(async (file: string, flags: DatabaseFlags & { force?: boolean }) => {
    const { restoreBackup } = await import('../../store/backup/restore-backup.js');
    const input = file === '-' ? process.stdin : (await open(file)).createReadStream();
    const contents = await withUnmigrated(flags, (database) =>
      restoreBackup(database, input, { replace: flags.force }),
    );
    console.error(`Restored ${described(contents)}.`);
  });
