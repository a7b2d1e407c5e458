import { Random } from '../../dist/engine/random.js';
import { DAY_MS, formatInstant, HOUR_MS, MINUTE_MS } from '../../dist/engine/time/instant.js';

export const MONTH = { start: Date.parse('2025-03-01T00:00:00Z'), end: Date.parse('2025-03-31T00:00:00Z') };
const REGIONS = 12;
const PRODUCTS = 5000;
const LAST_HOURS_COMMITS = 400;

export const caseName = (nth) => `case-${(Math.imul(nth + 1, 0x9e3779b1) >>> 0).toString(36)}`;

/** A month of 1 million cases. No message gives a region: each comes from one of 300,000 customers. */
export async function caseData(bench) {
  const [cases, customers] = [bench.scaled(1_000_000), bench.scaled(300_000)];
  const data = await bench.dataset('cases', async (empty) => {
    await recordCases(empty, cases, customers);
    await empty.sql(PEER_TABLES);
  });
  return { data, cases, customers };
}

/** The last two hours are recorded in small commits, so that `knownAt` has many instants to choose from. */
export async function recordCases(data, cases, customers) {
  const lastHours = [];
  function* earlier() {
    for (const { arrivedMs, input } of caseEvents(cases, customers)) {
      if (arrivedMs < MONTH.end - 2 * HOUR_MS) yield input;
      else lastHours.push(input);
    }
  }
  await data.load(earlier());
  const size = Math.ceil(lastHours.length / LAST_HOURS_COMMITS);
  while (lastHours.length > 0) await data.record(lastHours.splice(0, size));
}

/** Nearly the whole month, with ends that differ for each `nth`. */
export function unseenRange(nth) {
  const random = new Random(nth);
  const [from, to] = [MONTH.start + random.integer(0, DAY_MS), MONTH.end - random.integer(0, HOUR_MS)];
  return { from: formatInstant(from), to: formatInstant(to) };
}

export const CASE = 'query ($id: ID!) { case(id: $id) { start transfers region } }';

export const pivotQuery = (dim, fields = 'cases resolved rate oneTimeRate') =>
  `query ($range: Range!, $knownAt: Mark) {
    resolutionRate(range: $range, dim: [${dim}], knownAt: $knownAt) { groups { key ${fields} } }
  }`;

/** Events in order of arrival, up to the end of the month. One message in fifty comes up to three days late. */
function* caseEvents(cases, customers) {
  const random = new Random(1);
  const minutes = (MONTH.end - MONTH.start) / MINUTE_MS;
  const due = Array.from({ length: minutes }, () => []);
  const described = new Set();
  let serial = 0;
  const send = (arrivedMs, input) =>
    due[Math.floor((arrivedMs - MONTH.start) / MINUTE_MS)]?.push({
      arrivedMs,
      input: { id: `m${serial++}`, ...input },
    });
  const describe = (atMs, subject, key, name, value) => {
    if (described.size === described.add(key).size) return;
    send(atMs, { describe: { subject, key, attributes: [{ name, value }] } });
  };
  for (let minute = 0, nth = 0; minute < minutes; minute++) {
    for (; nth < (cases * (minute + 1)) / minutes; nth++) {
      const startMs = MONTH.start + minute * MINUTE_MS + random.integer(0, MINUTE_MS - 1);
      const messages = conversation(random, caseName(nth), startMs, customers);
      describe(startMs, 'CUSTOMER', messages[0].customer, 'region', `region-${10 + random.skewed(REGIONS)}`);
      describe(startMs, 'PRODUCT', messages[0].product, 'category', `category-${random.integer(10, 49)}`);
      for (const message of messages) {
        send(message.at + (random.chance(0.02) ? random.integer(HOUR_MS, 3 * DAY_MS) : 0), { message });
      }
    }
    yield* due[minute].splice(0);
  }
}

export function conversation(random, id, startMs, customers) {
  const messages = [];
  let at = startMs;
  const say = (handler, more) => {
    messages.push({ case: id, at, handler, ...more });
    at += 1 + Math.round(random.exponential(handler === 'ROBOT' ? MINUTE_MS : 10 * MINUTE_MS));
  };
  say('ROBOT', {
    channel: random.pick(['chat', 'phone', 'app']),
    customer: `customer-${random.integer(1, customers)}`,
    product: `product-${random.skewed(PRODUCTS)}`,
    seller: `seller-${random.skewed(2000)}`,
  });
  const roll = random.next();
  if (roll < 0.5) say('ROBOT', { outcome: 'RESOLVED' });
  else if (roll < 0.6) say('ROBOT', { outcome: 'ABANDONED' });
  else if (roll < 0.95) {
    say('HUMAN', { agent: `agent-${random.integer(1, 400)}` });
    if (random.chance(0.1)) say('ROBOT');
    say('HUMAN', { outcome: 'RESOLVED' });
  }
  return messages;
}

/** One row for each case that passes a condition on `key`. It is right while no case has two closing messages in a row. */
export const summariesSql = (condition) => `
  SELECT start_ms, duration_ms, resolved, resolved AND transfers <= 1 AND NOT reopened AS one_time,
    transfers, customers.value AS region, products.value AS category, seller, id
  FROM (
    SELECT key AS id, min(at_ms) AS start_ms, max(at_ms) - min(at_ms) AS duration_ms,
      coalesce(bool_or(outcome = 'RESOLVED' AND next IS NULL), false) AS resolved,
      coalesce(bool_or(outcome = 'RESOLVED' AND next IS NOT NULL), false) AS reopened,
      count(*) FILTER (WHERE handler <> next)::int AS transfers,
      min(customer) AS customer, min(product) AS product, min(seller) COLLATE "C" AS seller
    FROM (
      SELECT key, at_ms, said.*, lead(handler) OVER (PARTITION BY key ORDER BY at_ms, position) AS next
      FROM events, json_to_record(body) said (handler text, outcome text, customer text, product text, seller text)
      WHERE org = 1 AND subject = 'CASE' AND ${condition}
    ) messages GROUP BY key
  ) summaries
  LEFT JOIN described customers ON customers.key = customer LEFT JOIN described products ON products.key = product`;

/** The peer's table, with every join and rule worked out in advance, and a narrow copy for the pivot by region. */
const PEER_TABLES = `
  CREATE TABLE described AS
    SELECT key, (body #>> '{attributes,0,value}') COLLATE "C" AS value FROM events WHERE kind = 'describe';
  CREATE TABLE cases AS ${summariesSql('true')} ORDER BY start_ms;
  ALTER TABLE cases ADD PRIMARY KEY (id);
  CREATE INDEX ON cases (start_ms, id);
  CREATE TABLE regions AS SELECT row_number() OVER ()::smallint AS code, region FROM cases GROUP BY region;
  CREATE TABLE narrow_cases AS
    SELECT start_ms, coalesce(code, 0::smallint) AS code, resolved, one_time
    FROM cases LEFT JOIN regions USING (region) ORDER BY start_ms;`;
