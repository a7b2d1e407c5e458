import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import type { Database } from '../../store/database.js';
import { wholeNumber, withDatabase } from '../options.js';
import { serverOptionsOf, stopRequested, withServerFlags, type ServerFlags } from '../server-flags.js';

interface DemoFlags extends ServerFlags {
  databaseUrl?: string;
  data?: string;
  org: string;
  seed: number;
}

// DATABASE_URL and TIDEMARK_DATA are left unread, so that generated data never lands beside real data unasked.
export const command = withServerFlags(
  new Command('demo')
    .description('Serve a generated business, in a database that is thrown away afterwards')
    .option('--data <dir>', 'keep the demo in an embedded database in this folder')
    .option('--database-url <url>', 'keep the demo in this PostgreSQL database')
    .option('--org <name>', 'the organisation to make', 'demo')
    .option('--seed <n>', 'another seed gives another business', wholeNumber(0, 2 ** 24), 1)
    .addHelpText('after', '\nExample:\n  tidemark demo --port 4001'),
).action(async (flags: DemoFlags) => {
  const stop = stopRequested();
  const data = flags.data ?? (await mkdtemp(join(tmpdir(), 'tidemark-demo-')));
  try {
    await withDatabase({ databaseUrl: flags.databaseUrl, data }, (database) =>
      serveDemo(database, flags, stop),
    );
  } finally {
    if (!flags.data) await rm(data, { recursive: true, force: true });
  }
});

async function serveDemo(database: Database, flags: DemoFlags, stop: Promise<void>): Promise<void> {
  const { startServer } = await import('../../server/server.js');
  const { openDemo, SAMPLE_QUERY } = await import('../../demo/open-demo.js');
  const { tradeLive } = await import('../../demo/live-trade.js');
  const server = await startServer({ ...serverOptionsOf(flags), database });
  try {
    console.log('Preparing a month of stock, orders, support cases and truck trips...');
    const { org, secret } = await openDemo(database, flags.org, flags.seed);
    const headers = `-H 'Authorization: Bearer ${secret}' -H 'Content-Type: application/json'`;
    console.log(`\nThe console, already signed in:\n\n  ${server.url}/#key=${secret}`);
    console.log(
      `\nOr from a shell:\n\n  curl ${server.url}/graphql ${headers} -d '${JSON.stringify({ query: SAMPLE_QUERY })}'`,
    );
    console.log('\nPress Ctrl+C to stop.');
    const stopped = new AbortController();
    void stop.then(() => stopped.abort());
    await tradeLive(server.services.ledgers.of(org), stopped.signal).catch((err: unknown) =>
      server.services.logger.warn({ err }, 'the demo has stopped trading'),
    );
    await stop;
  } finally {
    await server.close();
  }
}
