import { setTimeout as sleep } from 'node:timers/promises';
import type { LoggedEvent, Mark } from '../../engine/log/event.js';
import { Cache } from '../../loaders/cache.js';
import { Ledgers } from '../../loaders/ledger.js';
import type { View } from '../../loaders/view.js';
import { connect, type Database } from '../../store/database.js';
import { readEvents } from '../../store/events.js';

export const POOL_SIZE = 3;
const CACHE_BYTES = 32 * 2 ** 20;
const LOOK_MS = 100;

export interface Replica {
  readonly url: string;
  /** How long it is given to reach a mark, before the primary is read instead. */
  readonly waitMs: number;
}

/** Runs work on a view at a mark with a cache of its own: on the replica, if that reaches the mark in time. */
export async function readingAt<T>(
  primary: Database,
  mark: Mark,
  { replica, warn }: { replica?: Replica; warn: (message: string) => void },
  work: (view: View) => Promise<T>,
): Promise<T> {
  const standby = replica && mark.position > 0 ? await caughtUp(primary, replica, mark, warn) : undefined;
  try {
    const ledger = new Ledgers(standby ?? primary, new Cache(CACHE_BYTES)).of(mark.org);
    return await work(await ledger.viewAt(await ledger.pin(), mark));
  } finally {
    await standby?.close();
  }
}

async function caughtUp(primary: Database, replica: Replica, mark: Mark, warn: (message: string) => void) {
  const wanted = await eventAt(primary, mark);
  const deadlineMs = performance.now() + replica.waitMs;
  let standby: Database | undefined;
  let trouble: string;
  for (; ; await sleep(LOOK_MS)) {
    try {
      standby ??= await connect(replica.url, { poolSize: POOL_SIZE });
      const found = await eventAt(standby, mark);
      // A position alone would not do: after a failover or a restore it can belong to another history.
      if (found && found.id === wanted?.id && found.recordedMs === wanted.recordedMs) return standby;
      trouble = found ? 'It holds another history.' : 'It is behind.';
    } catch (error) {
      trouble = (error as Error).message;
    }
    if (performance.now() >= deadlineMs) break;
  }
  await standby?.close();
  warn(`The replica has not reached an export's mark, so the primary is read instead. ${trouble}`);
  return undefined;
}

async function eventAt(database: Database, { org, position }: Mark): Promise<LoggedEvent | undefined> {
  return (await readEvents(database, org, { after: position - 1, through: position, limit: 1 }))[0];
}
