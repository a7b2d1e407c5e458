// Saturation as a team would build it by hand: range_agg on a covering index, and hours cut in JavaScript.
// It is spared shifts, roles, open orders, orders longer than two hours, and zones with part-hour offsets.
import { DateTime } from 'luxon';
import { instant } from './instant.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

export const schema = `
  scalar Instant
  scalar LocalDate
  scalar Mark
  input Range { from: Instant!, to: Instant! }
  input OrderInput { shopper: ID!, order: ID!, start: Instant!, end: Instant! }
  input EventInput { id: ID!, order: OrderInput! }
  type SaturationHour { hour: Int!, workedMinutes: Float!, saturation: Float! }
  type Saturation { shopper: ID!, workedMinutes: Float!, saturation: Float, hours: [SaturationHour!]! }
  type SaturationPage { nodes: [Saturation!]!, totalCount: Int! }
  type FleetBucket { start: Instant!, shoppersWorking: Int!, workedMinutes: Float!, saturation: Float }
  type Receipt { recorded: Int! }
  type Query {
    saturation(shopper: ID!, date: LocalDate!, timeZone: String!, knownAt: Mark): Saturation!
    saturations(date: LocalDate!, timeZone: String!, shoppers: [ID!], first: Int): SaturationPage!
    fleetSaturation(range: Range!, timeZone: String, knownAt: Mark): [FleetBucket!]!
  }
  type Mutation { record(events: [EventInput!]!): Receipt! }`;

/** A shopper's orders from $1 to $2. */
const ordersOf = (shopper, more = '') => `orders WHERE orders.shopper = ${shopper}
  AND start_ms > $1::bigint - ${2 * HOUR_MS} AND start_ms < $2 AND end_ms > $1 ${more}`;
const WORKED = 'range_agg(int8range(greatest(start_ms, $1), least(end_ms, $2))) AS worked';
const workOf = (shopper, more) => `SELECT ${WORKED} FROM ${ordersOf(shopper, more)}`;

const DAY = workOf('$3');
const DAY_AS_KNOWN = workOf('$3', 'AND recorded_ms <= $4');
const LISTED = `SELECT shopper, worked FROM unnest($3::text[]) listed (shopper), LATERAL (${workOf('listed.shopper')}) work
  ORDER BY shopper COLLATE "C"`;
const PAGE = `SELECT shopper, worked FROM shoppers, LATERAL (${workOf('shoppers.shopper')}) work
  WHERE worked IS NOT NULL ORDER BY shopper LIMIT $3`;
const COUNT = `SELECT count(*) FROM shoppers, LATERAL (SELECT FROM ${ordersOf('shoppers.shopper')} LIMIT 1) work`;
const fleet = (more) => `SELECT hour, count(*) AS shoppers, sum(ms)::bigint AS ms
  FROM shoppers, LATERAL (
    SELECT hour, sum((least(upper(run), (hour + 1) * ${HOUR_MS}) - greatest(lower(run), hour * ${HOUR_MS}))::int) AS ms
    FROM (
      SELECT run, generate_series(lower(run) / ${HOUR_MS}, (upper(run) - 1) / ${HOUR_MS}) AS hour
      FROM (SELECT unnest(worked) AS run FROM (${workOf('shoppers.shopper', more)}) work) runs
    ) pieces GROUP BY hour
  ) hours GROUP BY hour`;
const INSERT = `INSERT INTO orders (shopper, id, start_ms, end_ms) VALUES ($1, $2, $3, $4)
  ON CONFLICT (shopper, id) DO UPDATE SET start_ms = excluded.start_ms, end_ms = excluded.end_ms`;

const lengthOf = (runs) =>
  `(SELECT coalesce(sum(upper(run) - lower(run)), 0)::float8 FROM unnest(${runs}) run)`;

/** Two of the report's five figures. */
export const BY_SHOPPER = `SELECT shopper, orders, ${lengthOf('worked')} / ${MINUTE_MS} AS "workedMinutes"
  FROM shoppers, LATERAL (SELECT count(*) AS orders, ${WORKED} FROM ${ordersOf('shoppers.shopper')}) work
  WHERE orders > 0 ORDER BY shopper`;

const ACTIVE_HOURS = `(
  SELECT range_agg(int8range(lower(run) / ${HOUR_MS}, (upper(run) - 1) / ${HOUR_MS} + 1)) FROM unnest(worked) run
)`;

/** The whole report. Time is batched where an order starts before an earlier one has ended. */
export const WHOLE_BY_SHOPPER = `SELECT shopper, work.*, "workedMinutes" / "availableMinutes" AS saturation
  FROM shoppers, LATERAL (
    SELECT orders, ${lengthOf('worked')} / ${MINUTE_MS} AS "workedMinutes",
      ${lengthOf('batched')} / ${MINUTE_MS} AS "batchedMinutes", ${lengthOf(ACTIVE_HOURS)} * 60 AS "availableMinutes"
    FROM (
      SELECT count(*) AS orders, range_agg(int8range(from_ms, to_ms)) AS worked,
        range_agg(int8range(from_ms, least(to_ms, reach))) FILTER (WHERE reach > from_ms) AS batched
      FROM (
        SELECT greatest(start_ms, $1) AS from_ms, least(end_ms, $2) AS to_ms,
          max(end_ms) OVER (ORDER BY start_ms ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM ${ordersOf('shoppers.shopper')}
      ) clipped
    ) merged WHERE orders > 0 OFFSET 0
  ) work ORDER BY shopper`;

export const resolvers = ({ sql }) => ({
  Instant: instant('Instant'),
  Mark: instant('Mark'),
  Query: {
    async saturation(_, { shopper, date, timeZone, knownAt }) {
      const day = dayOf(date, timeZone);
      const [row] = await (knownAt
        ? sql(DAY_AS_KNOWN, [...day, shopper, knownAt])
        : sql(DAY, [...day, shopper]));
      return saturationOf(row, day);
    },
    saturations: (_, { date, timeZone, shoppers, first }) => ({
      day: dayOf(date, timeZone),
      shoppers,
      first,
    }),
    async fleetSaturation(_, { range: { from, to }, knownAt }) {
      const rows = await (knownAt
        ? sql(fleet('AND recorded_ms <= $3'), [from, to, knownAt])
        : sql(fleet(), [from, to]));
      const byHour = new Map(rows.map((row) => [row.hour * HOUR_MS, row]));
      return Array.from({ length: (to - from) / HOUR_MS }, (_, nth) => {
        const start = from + nth * HOUR_MS;
        const { shoppers = 0, ms = 0 } = byHour.get(start) ?? {};
        const saturation = shoppers > 0 ? ms / (shoppers * HOUR_MS) : null;
        return { start, shoppersWorking: shoppers, workedMinutes: ms / MINUTE_MS, saturation };
      });
    },
  },
  SaturationPage: {
    async nodes({ day, shoppers, first }) {
      const rows = await sql(shoppers ? LISTED : PAGE, [...day, shoppers ?? first]);
      return rows.map((row) => saturationOf(row, day));
    },
    totalCount: async ({ day }) => (await sql(COUNT, day))[0].count,
  },
  Mutation: {
    async record(_, { events: [{ order }] }) {
      await sql(INSERT, [order.shopper, order.order, order.start, order.end]);
      return { recorded: 1 };
    },
  },
});

const days = new Map();
function dayOf(date, zone) {
  if (!days.has(date + zone)) {
    const start = DateTime.fromISO(date, { zone });
    days.set(date + zone, [start.toMillis(), start.plus({ days: 1 }).toMillis()]);
  }
  return days.get(date + zone);
}

function saturationOf({ shopper, worked }, [dayStart]) {
  const edges = worked?.match(/\d+/g).map(Number) ?? [];
  const hours = [];
  let total = 0;
  for (let index = 0; index < edges.length; index += 2) {
    for (let start = edges[index], end; start < edges[index + 1]; start = end) {
      const hour = Math.floor((start - dayStart) / HOUR_MS);
      end = Math.min(edges[index + 1], dayStart + (hour + 1) * HOUR_MS);
      if (hours.at(-1)?.hour !== hour) hours.push({ hour, ms: 0, workedMinutes: 0, saturation: 0 });
      const last = hours.at(-1);
      last.ms += end - start;
      last.workedMinutes = last.ms / MINUTE_MS;
      last.saturation = last.ms / HOUR_MS;
      total += end - start;
    }
  }
  const saturation = total > 0 ? total / (hours.length * HOUR_MS) : null;
  return { shopper, workedMinutes: total / MINUTE_MS, saturation, hours };
}
