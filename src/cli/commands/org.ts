import { Command } from 'commander';
import { badInput, shown } from '../../engine/refusal.js';
import { databaseCommand, withDatabase, type DatabaseFlags } from '../options.js';
import { printTable } from '../table.js';

const store = () => import('../../store/organisations.js');

const create = databaseCommand(
  'create',
  'Make an organisation, with a log and API keys of its own',
  'tidemark org create acme --time-zone Europe/Rome',
)
  .argument('<name>', 'its name, which --org takes')
  .option('--time-zone <zone>', 'the time zone of a query that names none', 'UTC')
  .action(async (name: string, flags: DatabaseFlags & { timeZone: string }) => {
    const { parseTimeZone } = await import('../../engine/time/zone.js');
    const timeZone = parseTimeZone(flags.timeZone);
    const { changeOrganisation, ensureOrganisation } = await store();
    await withDatabase(flags, async (database) => {
      const { org, created } = await ensureOrganisation(database, name);
      if (!created) throw badInput(`There is already an organisation ${shown(name)}.`);
      await changeOrganisation(database, org, { timeZone });
    });
    console.log(`Made ${shown(name)}. Give it a key with "tidemark key create" and --org.`);
  });

const list = databaseCommand('list', 'List the organisations', 'tidemark org list').action(
  async (flags: DatabaseFlags) => {
    const organisations = await withDatabase(flags, (await store()).listOrganisations);
    printTable(
      ['NAME', 'EVENTS'],
      organisations.map(({ name, position }) => [name, position]),
    );
  },
);

export const command = new Command('org')
  .description('Make and list organisations')
  .addHelpText('after', '\nExample:\n  tidemark org create acme')
  .addCommand(create)
  .addCommand(list);
