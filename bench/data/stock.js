import { Random } from '../../dist/engine/random.js';
import { DAY_MS, formatInstant, HOUR_MS } from '../../dist/engine/time/instant.js';

export const YEAR = { start: Date.parse('2025-01-01T00:00:00Z'), end: Date.parse('2026-01-01T00:00:00Z') };
const LOCATIONS = ['north', 'south', 'west'];

export const skuName = (index) => `SKU-${(Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(36)}`;
export const anyInstant = (random) => formatInstant(random.integer(YEAR.start, YEAR.end - 1));

/** A year of sales, receipts and damage. Popular SKUs have more of it, and one event in fifty comes late. */
export function* stockEvents(events, skus, seed = 1) {
  const random = new Random(seed);
  for (let nth = 0; nth < events; nth++) {
    const lateMs = random.chance(0.02) ? random.integer(HOUR_MS, 3 * DAY_MS) : 0;
    const at = Math.floor(YEAR.start + ((YEAR.end - YEAR.start) * nth) / events) - lateMs;
    yield {
      id: `s${seed}-${nth}`,
      stockMove: stockMove(random, skuName(Math.floor(skus * random.next() ** 2)), at),
    };
  }
}

export function stockMove(random, sku, at) {
  const location = random.pick(LOCATIONS);
  const roll = random.next();
  if (roll < 0.1) return { sku, at, location, quantity: random.integer(5, 22), to: 'available' };
  return {
    sku,
    at,
    location,
    quantity: random.integer(1, 2),
    from: 'available',
    to: roll < 0.12 ? 'damaged' : undefined,
  };
}

/** The peer's tables, filled from the log: the events, a running total for each, and the present total. */
export const PEER_TABLES = `
  CREATE TABLE moves AS
    SELECT position AS serial, at_ms, recorded_ms, (body ->> 'quantity')::int AS quantity, id, key AS sku,
      body ->> 'from' AS source, body ->> 'to' AS target, body ->> 'location' AS location
    FROM events WHERE kind = 'stockMove' ORDER BY key, at_ms;
  CREATE SEQUENCE serials START 1000000000;
  ALTER TABLE moves ALTER serial SET DEFAULT nextval('serials'), ADD PRIMARY KEY (id);
  CREATE INDEX ON moves (sku, at_ms) INCLUDE (quantity, source, target, location, recorded_ms);
  CREATE TABLE totals AS
    SELECT DISTINCT ON (sku, at_ms) sku, at_ms, sum(
      CASE WHEN target = 'available' THEN quantity WHEN source = 'available' THEN -quantity ELSE 0 END
    ) OVER (PARTITION BY sku ORDER BY at_ms) AS available
    FROM moves ORDER BY sku, at_ms;
  ALTER TABLE totals ADD PRIMARY KEY (sku, at_ms) INCLUDE (available);
  CREATE TABLE skus WITH (fillfactor = 50) AS
    SELECT DISTINCT ON (sku) sku, available FROM totals ORDER BY sku DESC, at_ms DESC;
  ALTER TABLE skus ADD PRIMARY KEY (sku);`;

/** 5 million events over 50,000 SKUs, with `hotSku(random)` for reads that favour the popular ones. */
export async function stockData(bench) {
  const skus = bench.scaled(50_000);
  const data = await bench.dataset('stock', async (empty) => {
    await empty.load(stockEvents(bench.scaled(5_000_000), skus));
    await empty.sql(PEER_TABLES);
  });
  return { data, skus, hotSku: (random) => skuName(random.skewed(skus)) };
}

export const INVENTORY = 'query ($sku: ID!, $at: Instant) { inventory(sku: $sku, at: $at) { available } }';
export const RECORD = 'mutation ($events: [EventInput!]!) { record(events: $events) { recorded } }';
export const STOCK_PEER = new URL('../peers/stock.js', import.meta.url);

/** Every SKU's available stock at an instant, page after page. */
export async function wholeCatalogue(server, at) {
  const query = `query ($at: Instant, $after: String) {
    catalogue(at: $at, first: 1000, after: $after) { nodes { sku available } pageInfo { hasNextPage endCursor } }
  }`;
  const rows = [];
  for (let page = { hasNextPage: true }; page.hasNextPage;) {
    const { catalogue } = await server.ask(query, { at, after: page.endCursor });
    rows.push(...catalogue.nodes);
    page = catalogue.pageInfo;
  }
  return rows;
}

/** Fills the cache as a day of use would, by reading the catalogue once for each month. */
export async function warmUp(server) {
  for (let at = YEAR.start; at < YEAR.end; at += 30 * DAY_MS) await wholeCatalogue(server, formatInstant(at));
}
