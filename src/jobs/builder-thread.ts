import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { connect } from '../store/database.js';
import { listOrganisations } from '../store/organisations.js';
import { build } from './builder.js';

const LOOK_MS = 1000;
/** A log that keeps growing is built this often, so that a busy key is not rewritten for every few events. */
const BUSY_LOG_MS = 30_000;
/** How long one organisation may keep the builder from the others. */
const TURN_MS = 10_000;

const stop = new AbortController();
parentPort!.once('message', () => stop.abort());
const database = await connect(workerData as string, { poolSize: 2 });
const logs = new Map<number, { seen: number; built: number; builtAtMs: number }>();

while (await sleep(LOOK_MS, true, { signal: stop.signal }).catch(() => false)) {
  for (const { org, position } of await listOrganisations(database).catch(() => [])) {
    const log = logs.get(org) ?? { seen: position, built: 0, builtAtMs: Date.now() };
    const due = position !== log.built && (position === log.seen || Date.now() - log.builtAtMs > BUSY_LOG_MS);
    logs.set(org, Object.assign(log, { seen: position }));
    if (!due || stop.signal.aborted) continue;
    const endOfTurnMs = Date.now() + TURN_MS;
    const onStep = () => !stop.signal.aborted && Date.now() < endOfTurnMs;
    try {
      if (await build(database, org, { skipBusy: true, onStep })) {
        Object.assign(log, { built: position, builtAtMs: Date.now() });
      }
    } catch (error) {
      parentPort!.postMessage(error);
    }
  }
}
await database.close();
