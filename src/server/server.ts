import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyInstance } from 'fastify';
import { DEFAULT_LIMITS } from '../engine/limits.js';
import { badInput } from '../engine/refusal.js';
import { startBuilder } from '../jobs/background-builder.js';
import { Cache } from '../loaders/cache.js';
import { Ledgers } from '../loaders/ledger.js';
import { Apollo } from './apollo.js';
import { consolePlugin } from './console.js';
import { exportsPlugin } from './exports.js';
import { Gateway } from './gateway.js';
import { graphqlRoute } from './http/graphql-route.js';
import { healthRoutes } from './http/health.js';
import { sendError } from './http/send-error.js';
import { Keyring } from './keys/keyring.js';
import { createLogger } from './logger.js';
import { Metrics } from './metrics.js';
import type { ServerOptions } from './options.js';
import type { Services } from './services.js';
import { socketRoute, UpgradesOnlyToWebSocket } from './sockets/socket-route.js';

/** How long requests under way are given to finish when the server stops. */
const DRAIN_MS = 8000;
const REQUEST_TIMEOUT_MS = 120_000;

export interface Server {
  /** Such as `http://127.0.0.1:4000`, with no path. */
  readonly url: string;
  readonly services: Services;
  /** Stops listening, and lets requests under way finish. */
  close(): Promise<void>;
}

/**
 * Serves GraphQL, downloads, the console, health and metrics. Resolves once it is listening. One of several
 * workers gives `readMetrics`, to report on them all.
 */
export async function startServer(
  options: ServerOptions,
  readMetrics?: () => Promise<string>,
): Promise<Server> {
  const { database, port = 4000, host = '127.0.0.1' } = options;
  const logger = createLogger(options);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const ledgers = new Ledgers(database, new Cache(options.cacheBytes));
  const gateway = new Gateway(limits, logger);
  const keyring = new Keyring(ledgers, (error) => gateway.refuse(error), options.adminKey);
  const apollo = new Apollo(limits, logger);
  await apollo.start();
  const { authenticate } = keyring;
  const services = {
    options,
    database,
    ledgers,
    logger,
    authenticate,
    apollo,
    gateway,
    metrics: new Metrics(ledgers),
  };

  const app = Fastify({
    http: { IncomingMessage: UpgradesOnlyToWebSocket },
    requestTimeout: REQUEST_TIMEOUT_MS,
    return503OnClosing: false,
    forceCloseConnections: 'idle',
  });
  let builder: ReturnType<typeof startBuilder> | undefined;
  let closed: Promise<void> | undefined;
  async function close() {
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const impatience = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
    await Promise.all([app.close(), builder?.stop()]);
    clearInterval(sweep);
    clearTimeout(impatience);
    await Promise.all([keyring.close(), apollo.stop()]);
  }

  try {
    await addRoutes(app, services, readMetrics ?? (() => services.metrics.registry.metrics()));
    await app.listen({ port, host, backlog: 4096 });
  } catch (error) {
    await close();
    throw cannotListen(error, host, port);
  }
  if (options.builder !== false)
    builder = startBuilder(database.url, (err) => logger.warn({ err }, 'builder failed'));
  return { url: urlOf(app.server.address() as AddressInfo), services, close: () => (closed ??= close()) };
}

async function addRoutes(
  app: FastifyInstance,
  services: Services,
  readMetrics: () => Promise<string>,
): Promise<void> {
  const { options, database, logger } = services;
  if (options.corsOrigins?.length) {
    await app.register(import('@fastify/cors'), {
      origin: options.corsOrigins.includes('*') ? '*' : [...options.corsOrigins],
      methods: ['GET', 'POST'],
      exposedHeaders: ['retry-after', 'content-disposition'],
      maxAge: 3600,
    });
  }
  if (logger.isLevelEnabled('debug')) {
    // Only the route's pattern is logged, since a URL can hold a query or a secret.
    app.addHook('onResponse', async ({ method, routeOptions }, { statusCode, elapsedTime }) =>
      logger.debug({ method, route: routeOptions.url, status: statusCode, ms: elapsedTime }, 'request'),
    );
  }
  app.setErrorHandler((error, _, reply) => sendError(services, reply, error));
  graphqlRoute(app, services);
  await app.register((scope, _, done) => done(void healthRoutes(scope, database, readMetrics)));
  socketRoute(app, services);
  await app.register(exportsPlugin, services);
  await app.register(consolePlugin, { mapTiles: options.mapTiles });
}

function cannotListen(error: unknown, host: string, port: number): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE')
    return badInput(`Port ${port} on ${host} is taken; stop what uses it, or give another --port.`);
  if (code === 'EACCES')
    return badInput(`This user may not listen on port ${port}; give a --port above 1023.`);
  if (code === 'EADDRNOTAVAIL' || code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return badInput(`${host} is not an address of this machine; give another --host, such as 127.0.0.1.`);
  }
  return error;
}

/** A server on every address is reached through loopback. */
function urlOf({ address, family, port }: AddressInfo): string {
  const host =
    address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}
