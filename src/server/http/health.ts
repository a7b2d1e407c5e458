import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import { Registry } from 'prom-client';
import type { Database } from '../../store/database.js';
import { ping } from '../../store/ping.js';

const PATIENCE_MS = 2000;

/** The routes that need no key: whether the process lives, whether it can answer, and its metrics. */
export function healthRoutes(
  app: FastifyInstance,
  database: Database,
  readMetrics: () => Promise<string>,
): void {
  // Callers share one probe, so that a flood of them takes one connection.
  let probe: Promise<boolean> | undefined;
  const isReady = () => {
    probe ??= ping(database).finally(() => (probe = undefined));
    return Promise.race([probe, sleep(PATIENCE_MS, false, { ref: false })]);
  };

  app.addHook('onRequest', async (_, reply) => void reply.header('cache-control', 'no-store'));
  app.get('/healthz', () => ({ status: 'alive' }));
  app.get('/readyz', async (_, reply) =>
    (await isReady())
      ? { status: 'ready' }
      : reply.code(503).send({ status: 'The database is not available.' }),
  );
  app.get('/metrics', async (_, reply) =>
    reply.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await readMetrics()),
  );
}
