import type { Contents } from '../store/backup/tables.js';
import type { Database } from '../store/database.js';
import type { DatabaseFlags } from './options.js';

/** For the commands that must find the schema as it is. */
export async function withUnmigrated<T>(
  flags: DatabaseFlags,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const { reachDatabase } = await import('../store/open-database.js');
  const database = await reachDatabase({ databaseUrl: flags.databaseUrl, dataDir: flags.data });
  return work(database).finally(() => database.close());
}

export function described({ events, organisations }: Contents): string {
  const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
  return `${count(events, 'event')} of ${count(organisations, 'organisation')}`;
}
