import { hash } from 'node:crypto';
import {
  AckPolicy,
  DeliverPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  type ConsumerInfo,
  type JetStreamManager,
} from '@nats-io/jetstream';
import {
  connect,
  credsAuthenticator,
  nanos,
  type ConnectionOptions,
  type NatsConnection,
} from '@nats-io/transport-node';
import { badInput, Refusal, shown } from '../../engine/refusal.js';

export interface BrokerOptions {
  /** URLs, with commas between. The first may hold a user and a password, or a token. */
  readonly server: string;
  /** The content of a credentials file. */
  readonly credentials?: Uint8Array;
  readonly subjects: readonly string[];
  /** Streams to read whole. */
  readonly streams: readonly string[];
  /** What the broker keeps our progress under. */
  readonly durable: string;
  readonly redeliverMs: number;
}

/** A stream, or one subject of it, with the durable consumer that reads it. */
export interface Feed {
  readonly stream: string;
  readonly subject?: string;
  readonly consumer: string;
}

const MOST_UNACKNOWLEDGED = 20_000;

/** A connection that is never mended in place, so that its user knows when messages may have been dropped. */
export async function connectToBroker({ server, credentials }: BrokerOptions): Promise<NatsConnection> {
  const given = server.split(',').map((url) => (url.includes('://') ? url : `nats://${url}`));
  if (!given.every((url) => URL.canParse(url) && new URL(url).host !== '')) {
    throw badInput('--server cannot be read; write it like nats://HOST:4222.');
  }
  const urls = given.map((url) => new URL(url));
  const [user, pass] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  const options: ConnectionOptions = {
    servers: urls.map(({ host }) => host),
    name: 'tidemark',
    reconnect: false,
    pingInterval: 10_000,
    ...(pass ? { user, pass } : user ? { token: user } : {}),
    ...(credentials && { authenticator: credsAuthenticator(credentials) }),
    ...(urls[0].protocol === 'tls:' && { tls: {} }),
  };
  return connect(options).catch(({ message }: Error) => {
    const advice = 'Check that it is running, and the address and credentials in --server.';
    throw new Refusal(
      'UNAVAILABLE',
      `Cannot connect to NATS at ${String(options.servers)}: ${message}. ${advice}`,
    );
  });
}

/** Finds the streams that hold the subjects, and makes a durable consumer for each pair. */
export async function findFeeds(options: BrokerOptions): Promise<Feed[]> {
  const connection = await connectToBroker(options);
  try {
    const manager = await jetstreamManager(connection);
    const names = async (subject?: string) => {
      const found: string[] = [];
      for await (const name of manager.streams.names(subject)) found.push(name);
      return found;
    };
    const all = await names();
    const known = all.length > 0 ? `the streams are ${all.join(', ')}` : 'the broker has no stream yet';
    const feeds: Feed[] = [];
    for (const stream of new Set(options.streams)) {
      if (!all.includes(stream)) throw badInput(`There is no stream ${shown(stream)}; ${known}.`);
      feeds.push({ stream, consumer: options.durable });
    }
    for (const subject of new Set(options.subjects)) {
      const streams = await names(subject);
      if (streams.length === 0) throw badInput(`No stream holds the subject ${shown(subject)}; ${known}.`);
      const consumer = `${options.durable}-${hash('sha256', subject, 'hex').slice(0, 8)}`;
      feeds.push(...streams.map((stream) => ({ stream, subject, consumer })));
    }
    for (const feed of feeds) await ensureConsumer(manager, feed, options.redeliverMs);
    return feeds;
  } catch (error) {
    throw error instanceof Refusal ? error : badInput(`NATS refused: ${(error as Error).message}.`);
  } finally {
    await connection.close();
  }
}

export async function ensureConsumer(
  { consumers }: JetStreamManager,
  { stream, subject, consumer }: Feed,
  redeliverMs: number,
): Promise<ConsumerInfo> {
  const ack_wait = nanos(redeliverMs);
  let info;
  try {
    info = await consumers.info(stream, consumer);
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound))
      throw error;
    return consumers.add(stream, {
      durable_name: consumer,
      filter_subject: subject,
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.Explicit,
      max_ack_pending: MOST_UNACKNOWLEDGED,
      ack_wait,
    });
  }
  const { ack_policy, max_deliver = -1, deliver_subject } = info.config;
  if (ack_policy !== AckPolicy.Explicit || max_deliver > 0 || deliver_subject) {
    throw badInput(
      `The consumer ${consumer} of ${stream} could lose messages: it must be a pull consumer with explicit ` +
        'acknowledgements and no limit on deliveries. Give another --durable.',
    );
  }
  return info.config.ack_wait === ack_wait ? info : consumers.update(stream, consumer, { ack_wait });
}
