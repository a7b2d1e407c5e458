import { connect } from '../../dist/store/database.js';

export default async function globalTeardown() {
  const { embedded, template } = globalThis.testServer;
  const server = await connect(embedded.url);
  const left = await server.arrays('SELECT datname FROM pg_database WHERE starts_with(datname, $1)', [
    template,
  ]);
  for (const [name] of left) await server.query(`DROP DATABASE ${name} WITH (FORCE)`);
  await server.close();
  await embedded.leave();
}
