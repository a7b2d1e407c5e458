import { databaseCommand, type DatabaseFlags } from '../options.js';
import { withUnmigrated } from '../unmigrated.js';

export const command = databaseCommand(
  'migrate',
  "Bring the database's tables up to this release, as other commands do by themselves",
  'tidemark migrate --database-url postgres://tidemark@localhost/tidemark',
).action(async (flags: DatabaseFlags) => {
  const { migrate } = await import('../../store/migrate.js');
  const applied = await withUnmigrated(flags, migrate);
  console.log(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.');
});
