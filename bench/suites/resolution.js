import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { Random } from '../../dist/engine/random.js';
import { DAY_MS, formatInstant, HOUR_MS } from '../../dist/engine/time/instant.js';
import {
  CASE,
  caseData,
  caseName,
  conversation,
  MONTH,
  pivotQuery,
  summariesSql,
  unseenRange,
} from '../data/cases.js';
import { RECORD } from '../data/stock.js';
import { assertSame } from '../harness/bench.js';
import { load, median, percentile, timed } from '../harness/load.js';
import { figure } from '../harness/results.js';

const PEER = new URL('../peers/cases.js', import.meta.url);
const DUCKDB = fileURLToPath(new URL('../peers/cases-duckdb.py', import.meta.url));
const BY_REGION = pivotQuery('REGION');
const asking = (server, query) => (nth) => server.ask(query, { range: unseenRange(nth) });

export default async function (bench) {
  const set = await caseData(bench);
  const { data, cases } = set;
  const peer = await bench.peer(data, PEER);
  const sqlMs = await medianMs(asking(peer, BY_REGION), 9);

  const cold = '`resolutionRate` by region, first after a restart';
  if (bench.wants(cold)) {
    const times = [];
    for (let nth = 0; nth < 3; nth++) {
      const server = await bench.serve(data);
      times.push((await timed(() => asking(server, BY_REGION)(nth))).ms);
      await server.stop();
    }
    bench.compare({ work: cold, unit: 'ms', ours: median(times), peer: sqlMs, target: 0.2 });
  }

  const ours = await bench.serve(data);
  const pivots = (work, query, more) =>
    bench.latency({ work, ours: asking(ours, query), peer: asking(peer, query), ...more });
  await medianMs((nth) => asking(ours, BY_REGION)(1000 + nth), 50);
  await pivots('`resolutionRate`, a month by region', BY_REGION, { runs: 25, target: 20 });
  await besideDuckDb(bench, data, ours);
  await anHourBack(bench, set, ours);
  const few = { runs: 5, warmUps: 2 };
  await pivots(
    '`resolutionRate` with median and p90',
    pivotQuery('REGION', 'duration { medianSeconds p90Seconds }'),
    few,
  );
  await pivots('`resolutionRate` by hour', pivotQuery('HOUR'), few);
  await pivots(
    '`resolutionRate` by day, region and category',
    pivotQuery('DAY, REGION, PRODUCT_CATEGORY'),
    few,
  );
  await pivots('`resolutionRate` by 2,000 sellers', pivotQuery('SELLER'), few);

  const row = bench.rowsOf(ours, peer);
  const span = (random, lengthMs) => {
    const from = random.integer(MONTH.start, MONTH.end - lengthMs);
    return { from: formatInstant(from), to: formatInstant(from + lengthMs) };
  };
  const hotCase = (random) => ({ id: caseName(random.skewed(cases)) });
  await row('`resolutionRate`, an hour by category', pivotQuery('PRODUCT_CATEGORY'), (random) => ({
    range: span(random, HOUR_MS),
  }));
  await row('`case`', CASE, hotCase);
  await row(
    '`case` with its messages',
    'query ($id: ID!) { case(id: $id) { transfers messages { id at } } }',
    hotCase,
  );
  const page = (fields) => `query ($range: Range!, $region: String!) {
    cases(range: $range, where: [{ dim: REGION, in: [$region] }], first: 50) { nodes { id start transfers } ${fields} }
  }`;
  const cell = (random) => ({ range: span(random, DAY_MS), region: `region-${random.integer(10, 21)}` });
  await row("`cases`, 50 of a region's day", page(''), cell);
  await row('`cases` with `totalCount`', page('totalCount'), cell);

  if (!bench.wants(LIVE)) return;
  await Promise.all([ours.stop(), peer.stop()]);
  await whileMessagesArrive(bench, set, sqlMs);
}

async function medianMs(work, runs) {
  const times = [];
  for (let nth = 0; nth < runs; nth++) times.push((await timed(() => work(nth))).ms);
  return median(times);
}

async function besideDuckDb(bench, data, ours) {
  const work = '`resolutionRate` by region, beside DuckDB';
  if (!bench.wants(work)) return;
  if (!process.env.BENCH_PYTHON)
    return console.error('Set BENCH_PYTHON to a Python with duckdb to measure it.');
  const file = join(bench.folder(), 'cases.csv');
  const client = new pg.Client(data.url);
  await client.connect();
  const copy = 'COPY (SELECT start_ms, region, resolved, one_time FROM cases) TO STDOUT (FORMAT csv, HEADER)';
  await pipeline(client.query(copyStreams.to(copy)), createWriteStream(file)).finally(() => client.end());

  const ranges = Array.from({ length: 25 }, (_, nth) => unseenRange(2000 + nth));
  const ends = JSON.stringify(ranges.map(({ from, to }) => [Date.parse(from), Date.parse(to)]));
  const runs = JSON.parse((await promisify(execFile)(process.env.BENCH_PYTHON, [DUCKDB, file, ends])).stdout);
  const times = [];
  for (const [nth, range] of ranges.entries()) {
    const { ms, result } = await timed(() => ours.ask(BY_REGION, { range }));
    const rows = result.resolutionRate.groups.map(({ key, cases, resolved }) => [...key, cases, resolved]);
    assertSame(
      rows,
      runs[nth].rows.map((row) => row.slice(0, 3)),
      work,
    );
    times.push(ms);
  }
  const peer = median(runs.map(({ ms }) => ms));
  bench.compare({
    work,
    unit: 'ms',
    ours: median(times),
    peer,
    peerName: 'DuckDB in process, no HTTP',
    target: null,
  });
}

/** The log was recorded faster than it happened, so "an hour back" is an hour's worth of its events. */
async function anHourBack(bench, { data }, ours) {
  const work = '`resolutionRate` as known an hour back';
  if (!bench.wants(work)) return;
  const instants = await data.sql(`
    SELECT DISTINCT recorded_ms AS ms FROM events, (SELECT position AS head FROM organisations WHERE org = 1) log
    WHERE org = 1 AND position BETWEEN head - head / 480 AND head - head / 1440 ORDER BY 1`);
  const times = [[], []];
  for (const [nth, { ms }] of instants.entries()) {
    for (const [side, knownAt] of [formatInstant(ms), undefined].entries()) {
      times[side].push(
        (await timed(() => ours.ask(BY_REGION, { range: unseenRange(3000 + 2 * nth + side), knownAt }))).ms,
      );
    }
  }
  const [then, now] = times.map(median);
  bench.figure({
    work: `${work} (${figure(then)} ms), over now`,
    value: then / now,
    unit: 'times',
    atMost: 2,
  });
}

const LIVE = '`resolutionRate` by region, 1,000 messages a second arriving';

/** One message a request. A fifth are late ones for old cases anywhere in the month. The peer was timed at rest. */
async function whileMessagesArrive(bench, { data: original, cases, customers }, sqlMs) {
  const data = await bench.scratch(original);
  const ours = await bench.serve(data);
  const random = new Random(2);
  const waiting = [];
  let sent = 0;
  function request() {
    if (waiting.length < 1000) {
      const startMs = MONTH.end - random.integer(1, 2 * HOUR_MS);
      waiting.push(...conversation(random, `live-${sent}`, startMs, customers));
    }
    const late = {
      case: caseName(random.integer(0, cases - 1)),
      at: MONTH.end + DAY_MS + sent,
      handler: 'HUMAN',
    };
    const [message] = random.chance(0.2) ? [late] : waiting.splice(random.integer(0, waiting.length - 1), 1);
    const event = { id: `live-${sent++}`, message: { ...message, at: formatInstant(message.at) } };
    return { query: RECORD, variables: { events: [event] } };
  }

  await medianMs(asking(ours, BY_REGION), 50);
  let writes;
  const writing = load(ours, request, { seconds: 4 * bench.options.seconds, perSecond: 1000 });
  const stopped = writing.then((result) => (writes = result)).catch(() => (writes = {}));
  const times = [];
  for (let nth = 4000; !writes; nth++) {
    times.push((await timed(() => asking(ours, BY_REGION)(nth))).ms);
    await sleep(5);
  }
  await Promise.all([writing, stopped]);
  const oursNote = `p99 ${figure(percentile(times, 0.99))} ms, ${figure(writes.perSecond)} messages/s`;
  bench.compare({ work: LIVE, unit: 'ms', ours: median(times), peer: sqlMs, oursNote, target: 20 });

  const touched = `IN (SELECT key FROM events WHERE org = 1 AND id >= 'live-' AND id < 'live.')`;
  await data.sql(
    `DELETE FROM cases WHERE id ${touched}; INSERT INTO cases ${summariesSql(`key ${touched}`)}`,
  );
  const query = pivotQuery('REGION, DAY');
  assertSame(await asking(ours, query)(0), await asking(await bench.peer(data, PEER), query)(0), LIVE);
}
