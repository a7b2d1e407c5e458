import type { EventInput } from '../engine/log/event-input.js';
import type { Random } from '../engine/random.js';
import { clockHourAt } from '../engine/time/buckets.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../engine/time/instant.js';
import { DEMO_ZONE, type DemoEvent, type DemoSource } from './source.js';

const DAYS = 30;
export const WAREHOUSES = ['bologna', 'milan'];
const COLOURS = ['black', 'navy', 'olive', 'sand'];
const SIZES = ['S', 'M', 'L'];
const GARMENTS = {
  BLAZER: ['wool', 'polyester'],
  CARDIGAN: ['cashmere'],
  CHINOS: ['cotton', 'elastane'],
  DRESS: ['linen'],
  PARKA: ['polyester'],
  SHIRT: ['cotton'],
};

/** The best seller: whatever comes back is sold again within seconds. */
export const FLICKERING_SKU = 'DRESS-SAND-M';
export const SERIALISED_SKU = 'BAG-LEATHER';

type Emit = (atMs: number, event: Omit<EventInput, 'id'>, lateMs?: number) => string;

/** A clothing retailer with two warehouses, whose scanners sometimes upload hours late. */
export const inventoryDemo: DemoSource = (random, nowMs) => {
  const events: DemoEvent[] = [];
  const startMs = nowMs - DAYS * DAY_MS;
  const emit: Emit = (atMs, event, lateMs = random.integer(50, 900)) => {
    const id = `stock-${events.length + 1}`;
    events.push({ input: { id, ...event }, arrivedMs: atMs + lateMs });
    return id;
  };
  const describe = (key: string, attributes: [string, string][]) =>
    emit(startMs, {
      describe: { subject: 'SKU', key, attributes: attributes.map(([name, value]) => ({ name, value })) },
    });

  for (const [garment, materials] of Object.entries(GARMENTS)) {
    for (const [colour, size] of COLOURS.flatMap((each) => SIZES.map((size) => [each, size]))) {
      const sku = `${garment}-${colour.toUpperCase()}-${size}`;
      const made = materials.map((material): [string, string] => ['material', material]);
      describe(sku, [['category', garment.toLowerCase()], ['colour', colour], ['size', size], ...made]);
      if (sku === FLICKERING_SKU) flicker(random, emit, startMs, nowMs);
      else for (const location of WAREHOUSES) trade(random, emit, { sku, location }, startMs, nowMs);
    }
  }
  describe(SERIALISED_SKU, [
    ['category', 'bag'],
    ['material', 'leather'],
  ]);
  for (let serial = 1; serial <= 12; serial++) lend(random, emit, `LB-${1000 + serial}`, startMs, nowMs);
  lateDelivery(emit);
  return events;
};

/** The one story with fixed dates, which the README asks about: a morning's delivery booked in the evening. */
function lateDelivery(emit: Emit) {
  const shelf = { sku: 'COAT-CAMEL-M', location: WAREHOUSES[0] };
  const [nightMs, morningMs] = ['2026-03-01T22:00:00Z', '2026-03-02T08:00:00Z'].map(Date.parse);
  emit(nightMs, { stockCount: { ...shelf, at: nightMs, quantity: 0 } });
  emit(morningMs, { stockMove: { ...shelf, at: morningMs, quantity: 42 } }, 10 * HOUR_MS);
}

/** Sales, returns and damage, restocking some days after a shelf runs low, and a weekly count. */
function trade(
  random: Random,
  emit: Emit,
  shelf: { sku: string; location: string },
  startMs: number,
  endMs: number,
) {
  const gapMs = random.between(2, 12) * HOUR_MS;
  let available = random.integer(10, 40);
  let restockMs = Infinity;
  let countMs = startMs + random.between(1, 7) * DAY_MS;
  emit(startMs, { stockCount: { ...shelf, at: startMs, quantity: available } });
  for (let at = nextVisit(random, startMs, gapMs); at < endMs; at = nextVisit(random, at, gapMs)) {
    const move = (quantity: number, from?: string, to?: string, lateMs?: number) => {
      available += to === 'available' ? quantity : from === 'available' ? -quantity : 0;
      return emit(at, { stockMove: { ...shelf, at, quantity, from, to } }, lateMs);
    };
    if (at > restockMs) {
      move(
        12 * random.integer(2, 4),
        undefined,
        'available',
        random.chance(0.4) ? random.integer(2, 20) * HOUR_MS : undefined,
      );
      restockMs = Infinity;
    } else if (at > countMs) {
      available = Math.max(0, available - random.integer(0, 1));
      emit(at, { stockCount: { ...shelf, at, quantity: available } });
      countMs += 7 * DAY_MS;
    } else if (random.chance(0.12)) move(1, undefined, random.chance(0.85) ? 'available' : 'damaged');
    else if (available > 0 && random.chance(0.01)) {
      const event = move(1, 'available');
      available += 1;
      emit(at, { void: { event, reason: 'Scanned twice' } }, random.integer(1, 6) * HOUR_MS);
    } else if (available > 0) move(1, 'available');
    if (available < 4 && restockMs === Infinity) restockMs = at + random.between(0.5, 5) * DAY_MS;
  }
}

function flicker(random: Random, emit: Emit, startMs: number, endMs: number) {
  const shelf = { sku: FLICKERING_SKU, location: WAREHOUSES[0] };
  const gapMs = 40 * MINUTE_MS;
  for (let at = nextVisit(random, startMs, gapMs); at < endMs; at = nextVisit(random, at, gapMs)) {
    const quantity = random.chance(0.03) ? random.integer(6, 12) : 1;
    emit(
      at,
      { stockMove: { ...shelf, at, quantity } },
      random.chance(0.1) ? random.integer(5, 240) * MINUTE_MS : undefined,
    );
    for (let sold = 0; sold < quantity; sold++) {
      at += SECOND_MS + Math.round(random.exponential(quantity > 1 ? 4 * MINUTE_MS : 25 * SECOND_MS));
      emit(at, { stockMove: { ...shelf, at, quantity: 1, from: 'available' } });
    }
  }
}

/** One bag with a serial number, sent to clients to try and cleaned when it comes back. */
function lend(random: Random, emit: Emit, item: string, startMs: number, endMs: number) {
  const cycle = ['available', 'with client', 'cleaning'];
  for (let at = startMs, turn = 0; at < endMs; at = nextVisit(random, at, 2 * DAY_MS), turn++) {
    const location = turn % cycle.length === 0 ? random.pick(WAREHOUSES) : undefined;
    emit(at, { itemMove: { sku: SERIALISED_SKU, item, at, state: cycle[turn % cycle.length], location } });
  }
}

/** The next customer. Few come at night. */
function nextVisit(random: Random, afterMs: number, gapMs: number): number {
  const atMs = afterMs + 1 + Math.round(random.exponential(gapMs));
  return clockHourAt(atMs, DEMO_ZONE) >= 7 || random.chance(0.15) ? atMs : nextVisit(random, atMs, gapMs);
}
