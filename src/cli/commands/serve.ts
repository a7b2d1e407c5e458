import type { Logger } from 'pino';
import type { Database } from '../../store/database.js';
import { databaseCommand, wholeNumber, withDatabase, type DatabaseFlags } from '../options.js';
import {
  serverOptionsOf,
  setting,
  stopRequested,
  withServerFlags,
  type ServerFlags,
} from '../server-flags.js';

interface Flags extends ServerFlags, DatabaseFlags {
  workers: number;
  poolSize: number;
}

type Start = (
  options: ReturnType<typeof serverOptionsOf>,
  database: Database,
  logger: Logger,
) => Promise<{ url: string; close(): Promise<void> }>;

export const command = withServerFlags(
  databaseCommand(
    'serve',
    'Migrate the database, then serve GraphQL and the console',
    'tidemark serve',
    'TIDEMARK_ADMIN_KEY=$(openssl rand -hex 24) tidemark serve --host 0.0.0.0 --database-url postgres://db/tidemark',
  ),
)
  .addOption(
    setting('--workers <n>', 'how many processes serve; up to one for each core helps')
      .argParser(wholeNumber(1, 256))
      .default(1),
  )
  .addOption(
    setting('--pool-size <n>', 'the most database connections for the requests of each worker')
      .argParser(wholeNumber(1))
      .default(10),
  )
  .action(async (flags: Flags) => {
    const stop = stopRequested();
    const adminKey = process.env.TIDEMARK_ADMIN_KEY || undefined;
    const loading = flags.workers === 1 ? oneServer() : severalServers(flags);
    await withDatabase(flags, async (database) => {
      const start = await loading;
      const logger = (await import('../../server/logger.js')).createLogger(flags);
      const server = await start({ ...serverOptionsOf(flags), adminKey }, database, logger);
      try {
        if (!adminKey) await offerFirstKey(database, logger);
        logger.info({ url: server.url, workers: flags.workers }, 'listening');
        console.log(`Tidemark is listening on ${server.url}`);
        await stop;
        logger.info('stopping');
      } finally {
        await server.close();
      }
    });
  });

async function oneServer(): Promise<Start> {
  const { startServer } = await import('../../server/server.js');
  (await import('../../server/tune-collector.js')).tuneCollector();
  return async (options, database) => {
    const server = await startServer({ ...options, database });
    server.services.metrics.watchProcess();
    return server;
  };
}

async function severalServers({ workers, poolSize }: Flags): Promise<Start> {
  const { startWorkers } = await import('../../server/workers/start-workers.js');
  return (options, { url }, logger) =>
    startWorkers(workers, { ...options, poolSize, databaseUrl: url }, logger);
}

/** A secret is shown to a person, but never written where a log may keep it. */
async function offerFirstKey(database: Database, logger: Logger): Promise<void> {
  const { createApiKey, hasApiKeys } = await import('../../store/api-keys.js');
  const { DEFAULT_ORGANISATION, findOrganisation } = await import('../../store/organisations.js');
  if (await hasApiKeys(database)) return;
  if (!process.stdout.isTTY)
    return logger.warn('There is no API key yet. Make one with: tidemark key create admin --scope ADMIN');
  const org = await findOrganisation(database, DEFAULT_ORGANISATION);
  const { secret } = await createApiKey(database, org, { name: 'admin', scopes: ['ADMIN'] });
  console.log(`Your first API key, an admin key, is shown only this once:\n\n  ${secret}\n`);
}
