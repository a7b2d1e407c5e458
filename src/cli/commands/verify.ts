import { organisationCommand, withOrganisation, type OrganisationFlags } from '../options.js';

const MOST_SHOWN = 20;

export const command = organisationCommand(
  'verify',
  'Compare snapshots and summaries with a replay of the log; exit 1 on a difference',
  'tidemark verify --org acme',
).action(async (flags: OrganisationFlags) => {
  const { verify } = await import('../../jobs/builder.js');
  let differences = 0;
  await withOrganisation(flags, async (database, org) => {
    for await (const difference of verify(database, org))
      if (++differences <= MOST_SHOWN) console.log(difference);
  });
  if (differences === 0) return console.log('All derived data agrees with the log.');
  console.log(`${differences} different. "tidemark rebuild" makes derived data anew from the log.`);
  process.exitCode = 1;
});
