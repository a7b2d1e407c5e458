import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatMark } from '../../dist/engine/log/mark.js';
import { Random } from '../../dist/engine/random.js';
import { formatInstant } from '../../dist/engine/time/instant.js';
import { caseData, MONTH as CASES_MONTH } from '../data/cases.js';
import { dateOfDay, DAYS, MONTH, orderData, SHOPPER_DAY, ZONE } from '../data/orders.js';
import { stockData, YEAR } from '../data/stock.js';
import { fleetWorld, PERIOD } from '../data/trucks.js';
import { ADMIN_KEY } from '../harness/client.js';
import { load, timed } from '../harness/load.js';
import { fillWithPostgis } from '../peers/postgis-tables.js';
import * as peers from '../peers/reports.js';

const REQUEST = 'mutation ($input: ExportInput!) { requestExport(input: $input) { id status url error } }';
const POLL = 'query ($id: ID!) { export(id: $id) { id status url error } }';
const POLL_MS = 10;
const ONCE = { runs: 1, warmUps: 0 };

const rangeOf = ({ start, end }) => ({ from: formatInstant(start), to: formatInstant(end) });
const monthOf = (report, format) => ({
  report: `SATURATION_BY_${report}`,
  format,
  range: MONTH,
  timeZone: ZONE,
});

/** Every report from its request to its downloaded bytes, beside one statement's. No run is shared unless said. */
export default async function (bench) {
  for (const part of [saturation, stock, cases, trucks]) {
    await part(bench);
    await bench.cleanUp();
  }
}

async function saturation(bench) {
  const names = {
    shopper: 'Export `SATURATION_BY_SHOPPER`, a month',
    part: 'Export `SATURATION_BY_SHOPPER`, beside SQL for two of its five figures',
    first: 'Export `SATURATION_BY_SHOPPER`, the first after a start',
    command: '`tidemark export SATURATION_BY_SHOPPER`',
    day: 'Export `SATURATION_BY_DAY`, a month',
    hour: 'Export `SATURATION_BY_HOUR`, a month',
    parquet: 'Export `SATURATION_BY_HOUR`, a month as Parquet',
    repeat: 'Export `SATURATION_BY_SHOPPER`, repeated and shared',
    p99: '`saturation` p99 while two exports run, 1,000 req/s',
  };
  if (!Object.values(names).some((name) => bench.wants(name))) return;
  const { data, hotShopper } = await orderData(bench);
  const { server, beside, pool } = await setUp(bench, data);
  const worked = ['shopper', 'orders', 'workedMinutes'];
  const totals = [...worked, 'batchedMinutes', 'availableMinutes', 'saturation'];
  await beside(names.first, monthOf('SHOPPER'), peers.WORK_BY_SHOPPER, totals, ONCE);
  await beside(names.shopper, monthOf('SHOPPER'), peers.WORK_BY_SHOPPER, totals, { runs: 3, target: 2 });
  await beside(names.part, monthOf('SHOPPER'), peers.WORKED_TIME_BY_SHOPPER, worked, {
    runs: 3,
    warmUps: 0,
    target: null,
  });
  await beside(names.day, monthOf('DAY'), peers.WORK_BY_DAY, ['shopper', 'date', 'workedMinutes'], ONCE);
  const hours = ['shopper', 'date', 'hour', 'start', 'workedMinutes', 'saturation'];
  await beside(names.hour, monthOf('HOUR'), peers.WORK_BY_HOUR, hours, ONCE);

  const file = join(bench.folder(), 'month.csv');
  const words = [
    'export',
    'SATURATION_BY_SHOPPER',
    '--from',
    MONTH.from,
    '--to',
    MONTH.to,
    '--time-zone',
    ZONE,
  ];
  await bench.latency({
    work: names.command,
    ours: () => bench.command(data, ...words, '--output', file).then(() => readFileSync(file)),
    peer: () => peers.copyOut(pool, peers.WORK_BY_SHOPPER),
    answer: (bytes) => digestOf(bytes, totals),
    peerName: 'SQL',
    ...ONCE,
  });

  const alone = async (work, input) =>
    bench.figure({ work, value: (await timed(() => exported(server, input))).ms, unit: 'ms' });
  if (bench.wants(names.parquet)) await alone(names.parquet, monthOf('HOUR', 'PARQUET'));
  if (bench.wants(names.repeat)) {
    await exported(server, monthOf('SHOPPER'));
    await alone(names.repeat, monthOf('SHOPPER'));
  }
  if (bench.wants(names.p99)) {
    const random = new Random(1);
    const request = () => ({
      query: SHOPPER_DAY,
      variables: { shopper: hotShopper(random), date: dateOfDay(random.integer(0, DAYS - 1)) },
    });
    await load(server, request, { seconds: 2 });
    await forget(data);
    const both = ['CSV', 'JSONL'].map((format) => finished(server, monthOf('HOUR', format)));
    const { p99 } = await load(server, request, { perSecond: 1000, until: Promise.race(both) });
    await Promise.all(both);
    bench.figure({ work: names.p99, value: p99, unit: 'ms', atMost: 50 });
  }
}

async function stock(bench) {
  const [levels, events] = ['Export `INVENTORY`, 50,000 SKUs', 'Export `EVENTS`, 1 million as JSON Lines'];
  if (!bench.wants(levels) && !bench.wants(events)) return;
  const { data } = await stockData(bench);
  const { beside } = await setUp(bench, data);
  const atMs = YEAR.start + 0.8 * (YEAR.end - YEAR.start);
  const input = { report: 'INVENTORY', at: formatInstant(atMs) };
  await beside(levels, input, peers.stock(atMs), ['sku', 'location', 'state', 'quantity'], { runs: 1 });
  const position = bench.scaled(1_000_000);
  const knownAt = formatMark({ org: data.org, position, clockMs: Date.now() });
  await beside(
    events,
    { report: 'EVENTS', format: 'JSONL', knownAt },
    peers.stockEvents(position),
    null,
    ONCE,
  );
}

async function cases(bench) {
  const work = 'Export `CASES`, 1 million';
  if (!bench.wants(work)) return;
  const { beside } = await setUp(bench, (await caseData(bench)).data);
  const columns = [
    'id',
    'start',
    'end',
    'transfers',
    'durationSeconds',
    'region',
    'productCategory',
    'seller',
  ];
  await beside(
    work,
    { report: 'CASES', range: rangeOf(CASES_MONTH) },
    peers.cases(CASES_MONTH),
    columns,
    ONCE,
  );
}

async function trucks(bench) {
  const [fences, visits] = ['Export `GEOFENCES`, learning 500', 'Export `VISITS`, 60 days'];
  if (!bench.wants(fences) && !bench.wants(visits)) return;
  const data = await bench.dataset('trucks', (empty) =>
    fillWithPostgis(empty, fleetWorld(bench.scaled(500))),
  );
  await data.database.query('TRUNCATE fences');
  const { beside } = await setUp(bench, data);
  const peerName = 'PostGIS';
  await beside(fences, { report: 'GEOFENCES' }, peers.FENCES, ['location', 'pings'], { ...ONCE, peerName });
  const columns = ['shipment', 'sequence', 'location', 'arrivedAt', 'departedAt'];
  const input = { report: 'VISITS', range: rangeOf(PERIOD) };
  await beside(visits, input, peers.visits(PERIOD), columns, { runs: 1, peerName });
}

async function setUp(bench, data) {
  await forget(data);
  bench.atEnd(() => forget(data));
  const server = await bench.serve(data);
  const { pool } = bench.peerSql(data);
  const beside = (work, input, statement, columns, more) =>
    bench.latency({
      work,
      ours: () => exported(server, input),
      peer: () => peers.copyOut(pool, statement, { lines: !columns }),
      answer: (bytes) => forget(data).then(() => digestOf(bytes, columns)),
      peerName: 'SQL',
      ...more,
    });
  return { server, pool, beside };
}

const forget = (data) => data.database.query('TRUNCATE export_runs, exports, export_chunks');

async function finished(server, input) {
  let state = (await server.ask(REQUEST, { input })).requestExport;
  while (state.status !== 'DONE') {
    if (state.status === 'FAILED') throw new Error(`${state.error}\n${server.log()}`);
    await sleep(POLL_MS);
    state = (await server.ask(POLL, { id: state.id })).export;
  }
  return state;
}

async function exported(server, input) {
  const { url } = await finished(server, input);
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  return buffer(
    await new Promise((resolve, reject) => get(server.url + url, { headers }, resolve).on('error', reject)),
  );
}

/** A hash of all the bytes, or of some columns of a CSV file that come before any quoted cell. */
function digestOf(bytes, columns) {
  const hash = createHash('sha256');
  if (!columns) return hash.update(bytes).digest('hex');
  const [header, ...lines] = bytes.toString().trimEnd().split('\n');
  const places = columns.map((name) => header.split(',').indexOf(name));
  // An irrational scale keeps round figures away from the ties of rounding.
  const rounded = (cell) => (cell && !isNaN(cell) ? Math.round(cell * Math.PI * 1e6) : cell);
  for (const line of lines) {
    const cells = line.split(',');
    hash.update(places.map((place) => rounded(cells[place])).join());
  }
  return { rows: lines.length, hash: hash.digest('hex') };
}
