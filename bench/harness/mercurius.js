// The peer's process: Mercurius with its JIT on, and no keys, limits or logging.
// A peer module exports `schema` (SDL), `resolvers({ sql, flags })` and, if it has loaders for each request,
// `context({ sql, flags })`. `sql(text, values)` runs a prepared statement and gives its rows.
import Fastify from 'fastify';
import mercurius from 'mercurius';
import { peerPool } from './peer-pool.js';

const [port, databaseUrl, module, ...flags] = process.argv.slice(2);
const peer = await import(module);
const tools = { sql: peerPool(databaseUrl).sql, flags };

const app = Fastify({ bodyLimit: 2 ** 25 });
app.get('/readyz', async () => 'ready');
app.register(mercurius, {
  schema: peer.schema,
  resolvers: peer.resolvers(tools),
  context: peer.context && (() => peer.context(tools)),
  jit: 1,
});
await app.listen({ port: Number(port), host: '127.0.0.1' });
process.once('SIGTERM', () => process.exit());
