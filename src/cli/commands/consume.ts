import { Command, Option } from 'commander';
import type { NatsFlags } from '../consume-nats.js';
import { organisationCommand, repeated, wholeNumber, type OrganisationFlags } from '../options.js';
import { rowLimitOption } from '../row-limit.js';

const nats = organisationCommand(
  'nats',
  'Record from NATS JetStream, where each message is one event as JSON',
  'tidemark consume nats --server nats://broker:4222 --subject calls.robot --subject calls.human',
  'tidemark consume nats --stream STOCK --once',
)
  .addOption(
    new Option('--server <urls>', 'the broker, with USER:PASSWORD@ or TOKEN@ if it needs them')
      .env('NATS_URL')
      .default('nats://127.0.0.1:4222'),
  )
  .addOption(new Option('--creds <file>', 'a NATS credentials file').env('NATS_CREDS'))
  .option('--subject <subject>', 'a subject to read, from the streams that hold it', repeated)
  .option('--stream <name>', 'a stream to read whole', repeated)
  .option(
    '--durable <name>',
    "what the broker keeps the progress under (default: from the organisation's name)",
  )
  .option(
    '--redeliver-seconds <n>',
    'how long the broker waits for an acknowledgement',
    wholeNumber(1, 3600),
    10,
  )
  .option('--once', 'stop when no message is left')
  .addOption(rowLimitOption())
  .action(async (flags: NatsFlags) => (await import('../consume-nats.js')).consumeNats(flags));

const setAside = organisationCommand(
  'set-aside',
  'Print the messages that could not be recorded, with the reasons, as JSON Lines',
  'tidemark consume set-aside --clear > bad.jsonl',
)
  .option('--clear', 'forget them once printed')
  .action(async (flags: OrganisationFlags & { clear?: boolean }) =>
    (await import('../consume-nats.js')).printSetAside(flags),
  );

export const command = new Command('consume')
  .description('Record events from a message broker')
  .addCommand(nats)
  .addCommand(setAside)
  .addHelpText('after', '\nExample:\n  tidemark consume nats --subject calls.robot --subject calls.human');
