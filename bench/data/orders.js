import { Random } from '../../dist/engine/random.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../dist/engine/time/instant.js';

export const ZONE = 'Europe/Rome';
export const DAYS = 30;
export const MONTH = { from: '2025-06-01', to: '2025-07-01' };
export const MONTH_MS = {
  start: Date.parse('2025-06-01T00:00+02:00'),
  end: Date.parse('2025-07-01T00:00+02:00'),
};

export const shopperName = (index) => `S${(Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(36)}`;
export const dateOfDay = (day) => `2025-06-${String(day + 1).padStart(2, '0')}`;

/** A month in which some shoppers are busier than others. Each works 5 days in 7, some of them past midnight. */
export function* orderEvents(orders, shoppers, seed = 1) {
  const random = new Random(seed);
  for (let nth = 0; nth < orders;) {
    const day = Math.floor((DAYS * nth) / orders);
    const index = Math.floor(shoppers * random.next() ** 1.3);
    if ((index + day) % 7 < 2) continue;
    const opensMs = MONTH_MS.start + day * DAY_MS + (7 + (index % 9)) * HOUR_MS;
    const start = opensMs + random.integer(0, 10 * HOUR_MS);
    yield { id: `w${seed}-${nth}`, order: anOrder(random, shopperName(index), `${seed}-${nth++}`, start) };
  }
}

export const anOrder = (random, shopper, order, start) => ({
  shopper,
  order,
  start,
  end: start + random.integer(10 * MINUTE_MS, HOUR_MS),
});

/** The peer's tables, filled from the log. */
export const PEER_TABLES = `
  CREATE TABLE orders AS
    SELECT at_ms AS start_ms, (body ->> 'end')::bigint AS end_ms, recorded_ms, key AS shopper, body ->> 'order' AS id
    FROM events WHERE kind = 'order' ORDER BY key, at_ms;
  ALTER TABLE orders ADD PRIMARY KEY (shopper, id);
  CREATE INDEX ON orders (shopper, start_ms) INCLUDE (end_ms, recorded_ms);
  CREATE TABLE shoppers AS SELECT DISTINCT shopper FROM orders ORDER BY shopper;
  ALTER TABLE shoppers ADD PRIMARY KEY (shopper);`;

export async function fillOrders(empty, orders, shoppers) {
  await empty.record(orderEvents(orders, shoppers));
  await empty.sql(PEER_TABLES);
}

/** 2.25 million orders of 7,000 shoppers, with `hotShopper(random)` for reads that favour the busy ones. */
export async function orderData(bench) {
  const shoppers = bench.scaled(7000);
  const data = await bench.dataset('orders', (empty) => fillOrders(empty, bench.scaled(2_250_000), shoppers));
  return { data, shoppers, hotShopper: (random) => shopperName(random.skewed(shoppers)) };
}

export const SHOPPER_DAY = `query ($shopper: ID!, $date: LocalDate!) {
  saturation(shopper: $shopper, date: $date, timeZone: "${ZONE}") {
    workedMinutes saturation hours { hour workedMinutes saturation }
  }
}`;
export const ORDERS_PEER = new URL('../peers/orders.js', import.meta.url);
