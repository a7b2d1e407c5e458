import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { scratchFolder } from './scratch-folder.js';

export const hasNats = !spawnSync('nats-server', ['--version']).error;

/** A real broker with JetStream on a free loopback port. It can be killed, and started again on the same files. */
export async function startNats({ token } = {}) {
  const folder = await scratchFolder();
  let [port, child, ended] = ['-1'];
  const broker = {
    async start() {
      const flags = [
        '-js',
        '-sd',
        folder.path,
        '-a',
        '127.0.0.1',
        '-p',
        port,
        ...(token ? ['--auth', token] : []),
      ];
      child = spawn('nats-server', flags, { stdio: ['ignore', 'ignore', 'pipe'] });
      ended = once(child, 'close');
      let log = '';
      await new Promise((resolve, reject) => {
        child.stderr.on('data', (text) => (log += text).includes('Server is ready') && resolve());
        ended.then(() => reject(new Error(`nats-server did not start: ${log}`)), reject);
      });
      [, port] = /client connections on 127\.0\.0\.1:(\d+)/.exec(log);
      broker.url = `nats://127.0.0.1:${port}`;
    },
    kill: () => (child.kill('SIGKILL'), ended),
    close: () => broker.kill().then(folder.close),

    /** Runs `work(manager, connection)` on a connection of its own. */
    async manage(work) {
      const connection = await connect({ servers: broker.url, token });
      try {
        return await work(await jetstreamManager(connection), connection);
      } finally {
        await connection.close();
      }
    },
    addStream: (name, ...subjects) => broker.manage(({ streams }) => streams.add({ name, subjects })),

    /** Publishes in order, and waits until the stream has them all. An object is sent as JSON. */
    publish: (subject, messages) =>
      broker.manage(async (manager) => {
        const client = manager.jetstream();
        const payload = (each) => (each.constructor === Object ? JSON.stringify(each) : each);
        for (let from = 0; from < messages.length; from += 1000) {
          await Promise.all(
            messages.slice(from, from + 1000).map((each) => client.publish(subject, payload(each))),
          );
        }
      }),
  };
  await broker.start();
  return broker;
}
