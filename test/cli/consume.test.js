import { findOrganisation } from '../../src/store/organisations.js';
import { standing } from '../ingest/importing.js';
import { spawnTidemark, tidemark } from '../support/cli.js';
import { closingAfterEach } from '../support/closing.js';
import { createTestDatabase } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { hasNats, startNats } from '../support/nats.js';

const closing = closingAfterEach();
const at = '2026-01-01T00:00:00Z';
const said = (id, handler = 'ROBOT') => ({ id, message: { case: 'c', at, handler, text: id } });
const range = (from, to) => Array.from({ length: to - from }, (_, nth) => `m${from + nth}`);

// CI must have a broker, so there its absence fails.
(hasNats || process.env.CI ? describe : describe.skip)('consume nats (needs nats-server on the PATH)', () => {
  let database, org, broker;
  beforeEach(async () => {
    database = await closing(createTestDatabase({ local: true }));
    org = await findOrganisation(database, 'default');
    broker = await closing(startNats());
    await broker.addStream('CALLS', 'calls.*');
  });

  const words = (more) => [
    'consume',
    'nats',
    '--server',
    broker.url,
    '--database-url',
    database.url,
    ...more.split(' '),
  ];
  const texts = async () => (await standing({ database, org })).map(({ text }) => text);
  const recorded = (ids) => eventually(async () => expect(await texts()).toEqual(ids));
  const publish = (ids) =>
    broker.publish(
      'calls.robot',
      ids.map((id) => said(id)),
    );
  const progress = () => broker.manage(({ consumers }) => consumers.info('CALLS', 'tidemark-default'));
  async function startConsumer() {
    const { child, output, ended } = spawnTidemark(words('--stream CALLS --redeliver-seconds 2'));
    const consumer = await closing({ output, close: (signal = 'SIGKILL') => (child.kill(signal), ended) });
    await eventually(() => output.stdout.includes('Consuming'));
    return consumer;
  }

  /** Runs work while no commit can be made. */
  const whileLocked = (work) =>
    database.transaction(
      async (sql) => {
        await sql.query('SELECT FROM organisations WHERE org = $1 FOR UPDATE', [org]);
        await work();
      },
      { patienceMs: 60_000 },
    );

  test('subjects of several streams are read, and bad messages are set aside without blocking', async () => {
    await broker.addStream('AGENTS', 'agents.>');
    await broker.publish('calls.robot', [
      said('a'),
      'nonsense',
      said('a', 'HUMAN'),
      Uint8Array.of(255),
      said('a'),
      said('b'),
    ]);
    await broker.publish('calls.other', [said('unwanted')]);
    await broker.publish('agents.rome', [said('c', 'HUMAN')]);
    const both = words('--subject calls.robot --subject agents.* --once');
    expect((await tidemark(both)).stdout).toContain('Recorded: 3. Duplicates: 1. Set aside: 3.');
    expect((await texts()).sort()).toEqual(['a', 'b', 'c']);
    expect((await tidemark(both)).stdout).toContain('Recorded: 0. Duplicates: 0. Set aside: 0.');

    const list = () => tidemark(['consume', 'set-aside', '--clear', '--database-url', database.url]);
    expect((await list()).stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
      { stream: 'CALLS', sequence: 2, payload: 'nonsense', reason: '"nonsense" is not a whole JSON value.' },
      { subject: 'calls.robot', reason: 'the id "a" was given before to an event with other content.' },
      { payloadBase64: '/w==', reason: 'it is not UTF-8 text.' },
    ]);
    expect((await list()).stdout).toBe('');
  });

  test('a consumer that is killed before its commit has acknowledged nothing, and the next keeps the order', async () => {
    const first = await startConsumer();
    await whileLocked(async () => {
      await publish(range(0, 600));
      await eventually(async () => (await progress()).num_ack_pending === 600);
      await first.close();
      expect((await progress()).ack_floor.stream_seq).toBe(0);
    });
    await publish(range(600, 700));
    const second = await startConsumer();
    await recorded(range(0, 700));
    expect((await second.close('SIGTERM')).code).toBe(0);
    await eventually(async () =>
      expect(await progress()).toMatchObject({ num_pending: 0, num_ack_pending: 0 }),
    );
  });

  test('a broker that is killed between a commit and its acknowledgement loses and doubles nothing', async () => {
    const consumer = await startConsumer();
    await whileLocked(async () => {
      await publish(range(0, 50));
      await eventually(async () => (await progress()).num_ack_pending === 50);
      await broker.kill();
    });
    await eventually(() => consumer.output.stderr.includes('CALLS: paused'));
    await broker.start();
    await publish(range(50, 100));
    await recorded(range(0, 100));
    await eventually(async () =>
      expect(await progress()).toMatchObject({ num_pending: 0, num_ack_pending: 0 }),
    );
    expect(await texts()).toEqual(range(0, 100));
  });

  test('a commit that the database drops is made again', async () => {
    const consumer = await startConsumer();
    await whileLocked(async () => {
      await publish(range(0, 5));
      const waiting = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      await eventually(async () => (await database.query(waiting)).length > 0);
    });
    await recorded(range(0, 5));
    await eventually(() =>
      /paused: The database is not available.*\nCALLS: resumed/.test(consumer.output.stderr),
    );
  });

  test('a wrong subject or token gets one line, which never shows the token', async () => {
    expect(await tidemark(words('--subject orders'))).toMatchObject({
      code: 1,
      stderr: 'tidemark: No stream holds the subject "orders"; the streams are CALLS.\n',
    });
    broker = await closing(startNats({ token: 'right' }));
    await broker.addStream('CALLS', 'calls.*');
    const withToken = (token) =>
      tidemark(words(`--stream CALLS --once --server ${broker.url.replace('//', `//${token}@`)}`));
    expect((await withToken('right')).code).toBe(0);
    const { stderr } = await withToken('mistaken');
    expect(stderr).toMatch(
      /^tidemark: Cannot connect to NATS at 127.0.0.1:\d+: Authorization Violation.*\n$/,
    );
    expect(stderr).not.toContain('mistaken');
  });
});
