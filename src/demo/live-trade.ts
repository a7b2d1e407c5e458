import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventFromInput } from '../engine/log/event-input.js';
import { Random } from '../engine/random.js';
import { stockOf } from '../loaders/inventory.js';
import type { Ledger } from '../loaders/ledger.js';
import { FLICKERING_SKU, SERIALISED_SKU, WAREHOUSES } from './inventory.js';

const MEAN_GAP_MS = 1000;

/** Keeps selling and taking returns until the signal, so that a subscriber has something to watch. */
export async function tradeLive(ledger: Ledger, signal: AbortSignal): Promise<void> {
  const random = new Random(Date.now());
  const skus = (await (await ledger.pin()).keys('SKU', { limit: 1000 })).filter(
    (sku) => sku !== SERIALISED_SKU,
  );
  while (await sleep(random.exponential(MEAN_GAP_MS), true, { signal }).catch(() => false)) {
    const sku = random.chance(0.3) ? FLICKERING_SKU : random.pick(skus);
    const location = sku === FLICKERING_SKU ? WAREHOUSES[0] : random.pick(WAREHOUSES);
    const { available, at } = await stockOf(await ledger.pin(), sku, { location });
    const sold = available > 0 && (sku === FLICKERING_SKU || random.chance(0.5));
    const stockMove = { sku, at, location, quantity: 1, [sold ? 'from' : 'to']: 'available' };
    await ledger.record([eventFromInput({ id: randomUUID(), stockMove })]);
  }
}
