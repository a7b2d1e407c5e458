import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../src/engine/random.js';
import { move, record, stock } from './client.js';

const WRITERS = 4;
/** A batch of more than 500 events takes the way through COPY. */
const BATCH_SIZES = [...Array(12).fill(1), 2, 2, 5, 5, 5, 40, 40, 520];
const MONTH_MS = 30 * 86_400_000;

/**
 * Writers that retry until they are acknowledged, and readers that check what they are told, all on whichever
 * of `servers` they pick. Each writer has a SKU of its own, whose stock its batches only raise. So a right
 * answer is the total after one of its batches, and not one before the last that was acknowledged.
 */
export class Workload {
  counts = { events: 0, batches: 0, retries: 0, landedUnacknowledged: 0, reads: 0, refusedReads: 0 };
  /** Anything that should not have happened. */
  wrongs = [];
  /** Some of the answers given, with their marks. */
  answers = [];
  accounts = Array.from({ length: WRITERS }, (_, n) => ({ sku: `sku-${n}`, totals: [0], acknowledged: 0 }));
  #stopping = false;
  #abandoned = false;
  #turn = 0;
  #loops;

  constructor(servers, seed) {
    this.servers = servers;
    this.#loops = this.accounts.flatMap((account, n) => [
      this.#write(account, new Random(seed * 100 + n)),
      this.#read(account, new Random(seed * 100 + 50 + n)),
    ]);
  }

  /** Lets each writer finish its batch, or with `abandon` not even that. */
  async stop({ abandon = false } = {}) {
    this.#stopping = true;
    this.#abandoned = abandon;
    await Promise.all(this.#loops);
  }

  close() {
    return this.stop({ abandon: true });
  }

  async #write(account, random) {
    const { sku } = account;
    const standing = [];
    for (let serial = 0; !this.#stopping; await sleep(5)) {
      const size = random.pick(BATCH_SIZES);
      const next = () => move(`event-${sku}-${serial++}`, sku, 1, random.integer(0, MONTH_MS));
      const events = Array.from({ length: size }, next);
      if (standing.length > 0 && random.chance(0.2)) {
        const [event] = standing.splice(random.integer(0, standing.length - 1), 1);
        events.push(next(), { id: `void-${event}`, void: { event } });
      }
      account.totals.push(account.acknowledged + size);
      if (!(await this.#deliver(events))) return;
      account.acknowledged += size;
      standing.push(events[0].id);
      this.counts.events += events.length;
      this.counts.batches++;
    }
  }

  async #deliver(events) {
    for (let attempt = 0; !this.#abandoned; attempt++, this.counts.retries++, await sleep(30)) {
      const response = await this.#try((server) => record(server, events));
      if (!response) continue;
      const { recorded, duplicates } = response.data.record;
      if (attempt > 0 && duplicates === events.length) this.counts.landedUnacknowledged++;
      else if (recorded !== events.length)
        this.wrongs.push({ partlyRecorded: events[0].id, recorded, duplicates });
      return true;
    }
  }

  async #read(account, random) {
    const { sku, totals } = account;
    for (let seen = 0; !this.#stopping; await sleep(5)) {
      const atLeast = Math.max(seen, account.acknowledged);
      const response = await this.#try((server) => stock(server, sku));
      this.counts[response ? 'reads' : 'refusedReads']++;
      if (!response) {
        await sleep(30);
        continue;
      }
      seen = response.available;
      if (seen < atLeast || !totals.includes(seen)) this.wrongs.push({ sku, answered: seen, atLeast });
      if (random.chance(0.1)) this.answers.push({ sku, mark: response.extensions.mark, available: seen });
    }
  }

  /** Undefined when the server is dead, or says that it is unavailable. */
  async #try(request) {
    const response = await request(this.servers[this.#turn++ % this.servers.length]).catch(() => undefined);
    if (!response?.errors) return response;
    if (response.code !== 'UNAVAILABLE' || response.status !== 503) this.wrongs.push(response);
  }
}
