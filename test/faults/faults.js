import { setTimeout as sleep } from 'node:timers/promises';
import { serverPid } from '../../src/store/embedded/lock-file.js';
import { spawnTidemark } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { startWire } from '../support/wire.js';

/** Each does its harm to a site and returns once whatever it killed has been started again. */
export const FAULTS = {
  async 'server killed'({ servers, serve }, random) {
    const index = random.integer(0, servers.length - 1);
    await servers[index].close('SIGKILL');
    servers[index] = await serve();
  },

  async 'server paused'({ servers }, random) {
    const { child } = random.pick(servers);
    child.kill('SIGSTOP');
    await sleep(random.integer(50, 300));
    child.kill('SIGCONT');
  },

  /** A rebuild is killed as it is about to commit, some way into its work. */
  async 'builder killed'({ postgres, workload }, random) {
    const delivered = random.chance(0.5);
    await eventually(() => workload.counts.events > 1000);
    await eventually(() => killRebuild(postgres, { delivered }));
  },

  'PostgreSQL killed': ({ postgres }) => crash(postgres, serverPid(postgres.cluster)),

  async 'backend killed'({ postgres }) {
    const [[pid]] = await postgres.database.arrays(
      `SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'`,
    );
    await crash(postgres, pid);
  },

  'cut before COMMIT': ({ wire }) => cutAt(wire, 'COMMIT\0', { delivered: false }),
  'cut after COMMIT': ({ wire }) => cutAt(wire, 'COMMIT\0', { delivered: true }),
  'cut in COPY': ({ wire }) => cutAt(wire, '\tstockMove\t', { delivered: true }),
  'cut in a one-statement append': ({ wire }) => cutAt(wire, '"stockMove"', { delivered: true }),
  'every connection cut': ({ wire }) => wire.cutAll(),
};

/** Waits for a new checkpointer, which shows that PostgreSQL has been through recovery. */
async function crash({ database }, pid) {
  const checkpointer = async () =>
    (await database.arrays(`SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'`))[0][0];
  const before = await checkpointer();
  process.kill(pid, 'SIGKILL');
  await eventually(async () => (await checkpointer()) !== before);
}

/** False when a server's own builder left it no snapshot to write. */
async function killRebuild(postgres, { delivered }) {
  const wire = await startWire(postgres.url);
  const builder = spawnTidemark(['rebuild', '--database-url', wire.url]);
  let building = false;
  wire.onSend = (chunk, link) => {
    building ||= chunk.includes('INSERT INTO snapshots');
    if (!building || !chunk.includes('COMMIT\0')) return;
    link.mute = { toDatabase: !delivered, toClient: true };
    builder.child.kill('SIGKILL');
  };
  const { signal } = await builder.ended;
  await wire.close();
  return signal === 'SIGKILL';
}

async function cutAt(wire, words, { delivered }) {
  wire.onSend = (chunk, link) => {
    if (!chunk.includes(words)) return;
    wire.onSend = undefined;
    link.mute = { toDatabase: !delivered, toClient: true };
    link.cut();
  };
  await eventually(() => wire.onSend === undefined);
}
