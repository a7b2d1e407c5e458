import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager, type JsMsg } from '@nats-io/jetstream';
import type { SetAsideMessage } from '../../store/set-aside.js';
import { connectToBroker, ensureConsumer, type BrokerOptions, type Feed } from './broker.js';
import type { MessageWriter } from './message-writer.js';

export interface ConsumeOptions extends BrokerOptions {
  /** Stops once the messages in hand are recorded and acknowledged. */
  readonly signal: AbortSignal;
  /** Stops when no message is left, where the default is to wait for more. */
  readonly once?: boolean;
  readonly onSetAside: (message: SetAsideMessage) => void;
  /** Told when the broker or the database fails, and with undefined when both work again. */
  readonly onTrouble: (feed: Feed, error?: Error) => void;
}

const MESSAGES_PER_FETCH = 5000;
const FETCH_MS = 1000;
const RETRY_MS = 1000;

/**
 * Records a feed until it is stopped, through any failure of the broker or the database. A message is
 * acknowledged only once it is durable, and one that is delivered again is a duplicate by its id.
 */
export async function consumeFeed(feed: Feed, writer: MessageWriter, options: ConsumeOptions): Promise<void> {
  let trouble: string | undefined;
  function report(error?: Error): void {
    if (error?.message !== trouble) options.onTrouble(feed, error);
    trouble = error?.message;
  }
  while (!options.signal.aborted) {
    try {
      return await consumeWhileConnected(feed, writer, options, report);
    } catch (error) {
      report(error as Error);
      await pause(RETRY_MS, options.signal);
    }
  }
}

async function consumeWhileConnected(
  feed: Feed,
  writer: MessageWriter,
  options: ConsumeOptions,
  onWorking: () => void,
): Promise<void> {
  const { signal, redeliverMs } = options;
  const connection = await connectToBroker(options);
  try {
    const manager = await jetstreamManager(connection);
    const { num_ack_pending } = await ensureConsumer(manager, feed, redeliverMs);
    // Messages that the last connection left unacknowledged come first only once their time is up. Asking sooner
    // would record newer ones ahead of them, and where the last recorded holds, an old value would win.
    if (num_ack_pending > 0) await pause(redeliverMs + RETRY_MS / 2, signal);
    const consumer = await manager.jetstream().consumers.get(feed.stream, feed.consumer);

    async function wanted(): Promise<number> {
      if (!options.once) return MESSAGES_PER_FETCH;
      const { num_pending, num_ack_pending } = await consumer.info();
      // A fetch for more than there is waits out its time, and acknowledgements take a moment to be counted.
      return Math.min(num_pending || num_ack_pending, MESSAGES_PER_FETCH);
    }
    const batch: JsMsg[] = [];
    async function commit(): Promise<void> {
      for (const message of await writer.write(batch)) options.onSetAside(message);
      for (const message of batch.splice(0)) message.ack();
    }
    for (let most; !signal.aborted && (most = await wanted()) > 0;) {
      const messages = await consumer.fetch({ max_messages: most, expires: FETCH_MS });
      // Whatever arrives during one commit makes up the next.
      for await (const message of messages) {
        batch.push(message);
        if (messages.getPending() <= 0) await commit();
      }
      if (batch.length > 0) await commit();
      if (connection.isClosed()) throw new Error('The connection to NATS was lost.');
      onWorking();
    }
    await connection.flush();
  } finally {
    await connection.close();
  }
}

const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});
