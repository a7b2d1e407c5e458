import type { Database } from '../../store/database.js';
import { databaseCommand, withDatabase, type DatabaseFlags } from '../options.js';
import { serverOptionsOf, stopRequested, withServerFlags, type ServerFlags } from '../server-flags.js';

export const command = withServerFlags(
  databaseCommand(
    'serve',
    'Migrate the database, then serve GraphQL and the console',
    'tidemark serve',
    'TIDEMARK_ADMIN_KEY=$(openssl rand -hex 24) tidemark serve --host 0.0.0.0 --database-url postgres://db/tidemark',
  ),
).action(async (flags: ServerFlags & DatabaseFlags) => {
  const stop = stopRequested();
  const adminKey = process.env.TIDEMARK_ADMIN_KEY || undefined;
  const loading = import('../../server/server.js');
  await withDatabase(flags, async (database) => {
    const { startServer } = await loading;
    const server = await startServer({ ...serverOptionsOf(flags), database, adminKey });
    const { logger, metrics } = server.services;
    try {
      metrics.watchProcess();
      if (!adminKey) await offerFirstKey(database, (message) => logger.warn(message));
      logger.info({ url: server.url }, 'listening');
      console.log(`Tidemark is listening on ${server.url}`);
      await stop;
      logger.info('stopping');
    } finally {
      await server.close();
    }
  });
});

/** A secret is shown to a person, but never written where a log may keep it. */
async function offerFirstKey(database: Database, warn: (message: string) => void): Promise<void> {
  const { createApiKey, hasApiKeys } = await import('../../store/api-keys.js');
  const { DEFAULT_ORGANISATION, findOrganisation } = await import('../../store/organisations.js');
  if (await hasApiKeys(database)) return;
  if (!process.stdout.isTTY)
    return warn('There is no API key yet. Make one with: tidemark key create admin --scope ADMIN');
  const org = await findOrganisation(database, DEFAULT_ORGANISATION);
  const { secret } = await createApiKey(database, org, { name: 'admin', scopes: ['ADMIN'] });
  console.log(`Your first API key, an admin key, is shown only this once:\n\n  ${secret}\n`);
}
