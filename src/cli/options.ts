import { Command, InvalidArgumentError, Option } from 'commander';
import type { Database } from '../store/database.js';

export interface DatabaseFlags {
  databaseUrl?: string;
  data: string;
  poolSize?: number;
}

export interface OrganisationFlags extends DatabaseFlags {
  org: string;
}

/** A command that works on a database, with examples for its help. */
export function databaseCommand(name: string, description: string, ...examples: string[]): Command {
  return new Command(name)
    .description(description)
    .addOption(new Option('--database-url <url>', 'a PostgreSQL database').env('DATABASE_URL'))
    .addOption(
      new Option('--data <dir>', 'the folder of the embedded database, used when there is no URL')
        .env('TIDEMARK_DATA')
        .default('.tidemark'),
    )
    .hook('preAction', (command) => {
      // What is typed beats what is inherited, or --data would silently write to DATABASE_URL.
      const source = (option: string) => command.getOptionValueSource(option);
      if (source('data') === 'cli' && source('databaseUrl') === 'env')
        command.setOptionValue('databaseUrl', undefined);
    })
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((each) => `  ${each}`).join('\n')}`,
    );
}

/** The same, for one organisation. */
export const organisationCommand = (name: string, description: string, ...examples: string[]): Command =>
  databaseCommand(name, description, ...examples).option('--org <name>', 'the organisation', 'default');

export async function withDatabase<T>(
  flags: DatabaseFlags,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const { openDatabase } = await import('../store/open-database.js');
  const database = await openDatabase({
    databaseUrl: flags.databaseUrl,
    dataDir: flags.data,
    poolSize: flags.poolSize,
  });
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

export async function withOrganisation<T>(
  flags: OrganisationFlags,
  work: (database: Database, org: number) => Promise<T>,
): Promise<T> {
  const { findOrganisation } = await import('../store/organisations.js');
  return withDatabase(flags, async (database) => work(database, await findOrganisation(database, flags.org)));
}

/** Parses an option's value as a whole number within bounds. */
export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const bounds = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${bounds}.`);
  };

/** Collects an option that may be repeated. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
