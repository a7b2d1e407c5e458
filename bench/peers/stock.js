// Stock as a team would build it by hand: a table of running totals, covering indexes and dataloader.
// Its totals are right only while events arrive in time order, which spares it Tidemark's hardest work.
// With the flag "shared", one loader batches across requests; otherwise each request has its own, as is usual.
import DataLoader from 'dataloader';
import { GraphQLScalarType } from 'graphql';

export const schema = `
  scalar Instant
  scalar Mark
  enum Granularity { HOUR DAY }
  enum Subject { SKU }
  input Range { from: Instant!, to: Instant! }
  input StockMoveInput { sku: ID!, at: Instant!, quantity: Int!, from: String, to: String, location: ID }
  input EventInput { id: ID!, stockMove: StockMoveInput! }
  type StateQuantity { state: String!, quantity: Int! }
  type Inventory { sku: ID!, available: Int!, states: [StateQuantity!]! }
  type StockFlow { from: String, to: String, quantity: Int! }
  type InventoryChange { available: Int!, flows: [StockFlow!]! }
  type StockBucket { start: Instant!, open: Int!, close: Int!, min: Int!, max: Int! }
  type InventoryHistory { buckets: [StockBucket!]! }
  type Item { state: String!, since: Instant! }
  scalar JSON
  type Event { id: ID!, kind: String!, at: Instant, recordedAt: Instant!, body: JSON! }
  type EventPage { nodes: [Event!]! }
  type KeyPage { nodes: [ID!]! }
  type Receipt { recorded: Int! }
  type Query {
    inventory(sku: ID!, at: Instant, knownAt: Mark): Inventory!
    inventories(skus: [ID!]!, at: Instant): [Inventory!]!
    inventoryChange(sku: ID!, from: Instant!, to: Instant!): InventoryChange!
    inventoryHistory(sku: ID!, range: Range!, every: Granularity): InventoryHistory!
    item(sku: ID!, item: ID!, at: Instant): Item
    events(subject: Subject, key: ID, first: Int): EventPage!
    keys(subject: Subject!, startsWith: String, first: Int): KeyPage!
  }
  type Mutation { record(events: [EventInput!]!): Receipt! }`;

export const totalAt = (sku, at) =>
  `coalesce((SELECT available FROM totals WHERE sku = ${sku} AND at_ms <= ${at} ORDER BY at_ms DESC LIMIT 1), 0)`;

const ONE_TOTAL = `SELECT ${totalAt('$1', '$2')} AS available`;
const TOTALS = `SELECT ${totalAt('w.sku', 'w.at')} AS available FROM unnest($1::text[], $2::bigint[]) w (sku, at)`;
const KNOWN_THEN = `SELECT coalesce(sum(
    CASE WHEN target = 'available' THEN quantity WHEN source = 'available' THEN -quantity END), 0) AS available
  FROM moves WHERE sku = $1 AND at_ms <= $2 AND recorded_ms <= $3`;
const STATES = `WITH flows AS (SELECT source, target, sum(quantity) FROM moves WHERE sku = $1 AND at_ms <= $2 GROUP BY 1, 2)
  SELECT state, sum(quantity)::int AS quantity FROM flows, LATERAL (VALUES (source, -sum), (target, sum)) v (state, quantity)
  WHERE state IS NOT NULL GROUP BY state HAVING sum(quantity) <> 0 ORDER BY state`;
const FLOWS = `SELECT source AS from, target AS to, sum(quantity) AS quantity
  FROM moves WHERE sku = $1 AND at_ms > $2 AND at_ms <= $3 GROUP BY 1, 2 ORDER BY 1, 2`;
const STEPS = `SELECT $2::bigint AS at, ${totalAt('$1', '$2')} AS available
  UNION ALL (SELECT at_ms, available FROM totals WHERE sku = $1 AND at_ms > $2 AND at_ms < $3 ORDER BY at_ms)`;
const ITEM = `SELECT state, at_ms AS since FROM item_moves
  WHERE sku = $1 AND item = $2 AND at_ms <= $3 ORDER BY at_ms DESC LIMIT 1`;
const INSERT = `INSERT INTO moves (id, sku, at_ms, quantity, source, target, location) VALUES ($1, $2, $3, $4, $5, $6, $7)
  ON CONFLICT DO NOTHING RETURNING *`;
const INSERT_AND_TOTAL = `WITH moved AS (${INSERT}), counted AS (
    UPDATE skus SET available = available + CASE WHEN target = 'available' THEN quantity ELSE -quantity END
    FROM moved WHERE skus.sku = moved.sku RETURNING skus.sku, at_ms, available
  )
  INSERT INTO totals SELECT * FROM counted
  ON CONFLICT (sku, at_ms) DO UPDATE SET available = excluded.available RETURNING 1`;

const totalsLoader = (sql, options) =>
  new DataLoader(
    (wanted) =>
      wanted.length === 1
        ? sql(ONE_TOTAL, [wanted[0].sku, wanted[0].at])
        : sql(TOTALS, [wanted.map(({ sku }) => sku), wanted.map(({ at }) => at)]),
    { cache: false, ...options },
  );

let shared;
export const context = ({ sql, flags }) => ({
  totals: flags.includes('shared')
    ? (shared ??= totalsLoader(sql, { batchScheduleFn: setImmediate }))
    : totalsLoader(sql),
});

const instant = (name) =>
  new GraphQLScalarType({ name, parseValue: Date.parse, serialize: (ms) => new Date(ms).toISOString() });
const available = async (totals, sku, at) => (await totals.load({ sku, at })).available;

export const resolvers = ({ sql, flags }) => ({
  Instant: instant('Instant'),
  Mark: instant('Mark'),
  Query: {
    inventory: (_, args) => args,
    inventories: (_, { skus, at }) => skus.map((sku) => ({ sku, at })),
    inventoryChange: (_, args) => args,
    async inventoryHistory(_, { sku, range, every }) {
      const steps = await sql(STEPS, [sku, range.from, range.to]);
      return { buckets: bucketsOf(steps, range, every === 'DAY' ? 86_400_000 : 3_600_000) };
    },
    item: async (_, { sku, item, at }) => (await sql(ITEM, [sku, item, at]))[0],
    events: async (_, { key, first }) => ({
      nodes: await sql(
        `SELECT id, kind, key, at_ms AS at, recorded_ms AS "recordedAt", body FROM events
         WHERE org = 1 AND key = $1 AND subject = 'SKU' ORDER BY position LIMIT $2`,
        [key, first],
      ),
    }),
    async keys(_, { startsWith, first }) {
      const text = `SELECT ARRAY(SELECT sku FROM skus WHERE sku >= $1 AND sku < $1 || '~' ORDER BY sku LIMIT $2) AS nodes`;
      return (await sql(text, [startsWith, first]))[0];
    },
  },
  Inventory: {
    available: ({ sku, at = Date.now(), knownAt }, _, { totals }) =>
      (knownAt ? sql(KNOWN_THEN, [sku, at, knownAt]).then(([row]) => row) : totals.load({ sku, at })).then(
        (row) => row.available,
      ),
    states: ({ sku, at }) => sql(STATES, [sku, at]),
  },
  Event: { body: ({ key, at, body }) => ({ sku: key, at: new Date(at).toISOString(), ...body }) },
  InventoryChange: {
    async available({ sku, from, to }, _, { totals }) {
      const [before, after] = await Promise.all([from, to].map((at) => available(totals, sku, at)));
      return after - before;
    },
    flows: ({ sku, from, to }) => sql(FLOWS, [sku, from, to]),
  },
  Mutation: {
    async record(_, { events: [{ id, stockMove: move }] }) {
      const values = [id, move.sku, move.at, move.quantity, move.from, move.to, move.location];
      const rows = await sql(
        flags.includes('insert-only') ? INSERT.replace('*', '1') : INSERT_AND_TOTAL,
        values,
      );
      return { recorded: rows.length };
    },
  },
});

function bucketsOf(steps, { from, to }, lengthMs) {
  const buckets = [];
  let next = 0;
  let level;
  for (let start = from; start < to; start += lengthMs) {
    while (steps[next]?.at <= start) level = steps[next++].available;
    const bucket = { start, open: level, close: level, min: level, max: level };
    while (steps[next]?.at < start + lengthMs) {
      level = bucket.close = steps[next++].available;
      bucket.min = Math.min(bucket.min, level);
      bucket.max = Math.max(bucket.max, level);
    }
    buckets.push(bucket);
  }
  return buckets;
}
