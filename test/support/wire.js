import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * A loopback relay in front of a local test database, to play a network that misbehaves. `url` goes through it.
 * `onSend(chunk, link)` sees what a client sends before it is passed on.
 */
export async function startWire(databaseUrl) {
  const url = new URL(databaseUrl);
  let folder = url.searchParams.get('host');
  const links = new Set();
  const server = createServer({ noDelay: true }, (client) => {
    if (wire.down) return client.destroy();
    const database = connect(`${folder}/.s.PGSQL.5432`);
    const link = {
      /** Nothing more passes that way, and neither end is told. */
      mute: { toDatabase: wire.silent, toClient: wire.silent },
      /** Drops the client, while the database still gets what was sent. */
      cut() {
        client.destroy();
        setImmediate(() => database.end());
      },
    };
    links.add(link);
    client.on('data', (chunk) => {
      wire.onSend?.(chunk, link);
      if (!link.mute.toDatabase) database.write(chunk);
    });
    database.on('data', (chunk) => link.mute.toClient || client.write(chunk));
    for (const socket of [client, database]) {
      socket.on('error', () => {});
      socket.on('close', () => {
        links.delete(link);
        client.end();
        database.end();
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.searchParams.delete('host');
  url.host = `127.0.0.1:${server.address().port}`;

  const wire = {
    url: url.href,
    links,
    /** New connections are dropped, or accepted and never answered. */
    down: false,
    silent: false,
    onSend: undefined,
    cutAll: () => links.forEach((link) => link.cut()),
    muteAll: () => links.forEach((link) => (link.mute = { toDatabase: true, toClient: true })),
    /** Leads to another server from now on, as an address does after a failover. */
    redirect(otherUrl) {
      folder = new URL(otherUrl).searchParams.get('host');
      wire.cutAll();
    },
    async close() {
      wire.cutAll();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return wire;
}
