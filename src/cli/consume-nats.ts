import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { badInput, shown } from '../engine/refusal.js';
import { formatInstant } from '../engine/time/instant.js';
import { findFeeds, type Feed } from '../ingest/nats/broker.js';
import { consumeFeed, type ConsumeOptions } from '../ingest/nats/consume.js';
import { MessageWriter } from '../ingest/nats/message-writer.js';
import { readSetAside } from '../store/set-aside.js';
import { withOrganisation, type OrganisationFlags } from './options.js';
import { stopRequested } from './server-flags.js';

export interface NatsFlags extends OrganisationFlags {
  readonly server: string;
  readonly creds?: string;
  readonly subject?: string[];
  readonly stream?: string[];
  readonly durable?: string;
  readonly redeliverSeconds: number;
  readonly once?: boolean;
  readonly maxRowBytes: number;
}

export async function consumeNats(flags: NatsFlags): Promise<void> {
  const { subject: subjects = [], stream: streams = [] } = flags;
  if (subjects.length + streams.length === 0) throw badInput('Say what to read, with --subject or --stream.');
  const stopping = new AbortController();
  const options: ConsumeOptions = {
    server: flags.server,
    credentials: flags.creds === undefined ? undefined : await readFile(flags.creds),
    subjects,
    streams,
    durable: flags.durable ?? `tidemark-${asName(flags.org)}`,
    redeliverMs: flags.redeliverSeconds * 1000,
    once: flags.once,
    signal: stopping.signal,
    onSetAside: ({ stream, sequence, reason }) =>
      console.error(`Set aside message ${sequence} of ${stream}: ${reason}`),
    onTrouble: (feed, error) =>
      console.error(`${nameOf(feed)}: ${error ? `paused: ${error.message}` : 'resumed.'}`),
  };
  await withOrganisation(flags, async (database, org) => {
    const feeds = await findFeeds(options);
    const writer = new MessageWriter(database, org, flags.maxRowBytes);
    void stopRequested().then(() => stopping.abort());
    console.log(`Consuming ${feeds.map(nameOf).join(', ')}.`);
    await Promise.all(feeds.map((feed) => consumeFeed(feed, writer, options)));
    const { recorded, duplicates, setAside } = writer.totals;
    console.log(`Recorded: ${recorded}. Duplicates: ${duplicates}. Set aside: ${setAside}.`);
  });
}

export function printSetAside(flags: OrganisationFlags & { clear?: boolean }): Promise<void> {
  const print = promisify<string, void>((text, done) =>
    process.stdout.write(text, (error) => done(error, undefined)),
  );
  return withOrganisation(flags, async (database, org) => {
    for await (const page of readSetAside(database, org, flags.clear)) {
      for (const { publishedMs, payload, ...message } of page) {
        const content = isUtf8(payload)
          ? { payload: payload.toString() }
          : { payloadBase64: payload.toString('base64') };
        await print(
          `${JSON.stringify({ publishedAt: formatInstant(publishedMs), ...message, ...content })}\n`,
        );
      }
    }
  });
}

const nameOf = ({ stream, subject }: Feed) =>
  subject === undefined ? stream : `${shown(subject)} of ${stream}`;

/** In the characters that NATS allows, and never the same for two organisations. */
const asName = (org: string) =>
  org.replace(/[^a-z\d-]/giu, (other) => `_${Buffer.from(other).toString('hex')}`);
