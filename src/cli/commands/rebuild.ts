import { organisationCommand, withOrganisation, type OrganisationFlags } from '../options.js';

export const command = organisationCommand(
  'rebuild',
  'Make snapshots and summaries anew from the log; servers keep answering meanwhile',
  'tidemark rebuild --org acme',
).action(async (flags: OrganisationFlags) => {
  const [{ rebuild }, { withProgress }] = await Promise.all([
    import('../../jobs/builder.js'),
    import('../progress.js'),
  ]);
  await withOrganisation(flags, (database, org) =>
    withProgress((show) => rebuild(database, org, { onStep: (share) => show('Building', share) })),
  );
  console.log('Derived data has been made anew.');
});
