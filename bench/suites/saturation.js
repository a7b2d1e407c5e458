import { DAY_MS, formatInstant, HOUR_MS } from '../../dist/engine/time/instant.js';
import {
  anOrder,
  dateOfDay,
  DAYS,
  fillOrders,
  MONTH_MS,
  orderData,
  ORDERS_PEER,
  SHOPPER_DAY,
  shopperName,
  ZONE,
} from '../data/orders.js';
import { RECORD } from '../data/stock.js';

const FLEET = `query ($range: Range!, $knownAt: Mark) {
  fleetSaturation(range: $range, timeZone: "${ZONE}", knownAt: $knownAt) { start shoppersWorking workedMinutes saturation }
}`;
const page = (fields) => `query ($date: LocalDate!, $shoppers: [ID!], $first: Int) {
  saturations(date: $date, timeZone: "${ZONE}", shoppers: $shoppers, first: $first) { ${fields} }
}`;
const NODES = 'nodes { shopper workedMinutes saturation }';
const DAY_AS_KNOWN = SHOPPER_DAY.replace('$date:', '$knownAt: Mark, $date:').replace(
  'timeZone',
  'knownAt: $knownAt, timeZone',
);

const anyDate = (random) => dateOfDay(random.integer(0, DAYS - 1));
const rangeOf = (startMs, days) => ({
  from: formatInstant(startMs),
  to: formatInstant(startMs + days * DAY_MS),
});

export default async function (bench) {
  const { data, shoppers, hotShopper } = await orderData(bench);
  const [ours, peer] = [await bench.serve(data), await bench.peer(data, ORDERS_PEER)];
  const inTurn = (work, query, variables, more) =>
    bench.latency({
      work,
      ours: (nth) => ours.ask(query, variables(nth)),
      peer: (nth) => peer.ask(query, variables(nth)),
      ...more,
    });
  const underLoad = bench.rowsOf(ours, peer);

  const unseen = (nth) => ({ shopper: shopperName(shoppers - 1 - nth), date: dateOfDay(nth % DAYS) });
  await inTurn('`saturation`, cold, one at a time', SHOPPER_DAY, unseen, { runs: 200, warmUps: 200 });

  // Each range starts an hour after the last, so that none is asked twice.
  const month = (nth) => ({ range: rangeOf(MONTH_MS.start + nth * HOUR_MS, DAYS) });
  await inTurn('`fleetSaturation`, a month by hour, cold', FLEET, month, { runs: 1, warmUps: 0 });
  await ours.ask(FLEET, month(0));
  await inTurn('`fleetSaturation`, a month by hour', FLEET, (nth) => month(nth + 1), {
    runs: 3,
    warmUps: 0,
    target: 10,
  });
  await inTurn('`fleetSaturation`, a day by hour', FLEET, (nth) => ({
    range: rangeOf(MONTH_MS.start + nth * DAY_MS, 1),
  }));

  const point = (random) => ({ shopper: hotShopper(random), date: anyDate(random) });
  await underLoad("`saturation`, a shopper's day by hour", SHOPPER_DAY, point, { target: 3 });
  await underLoad('`saturations`, 200 listed shoppers', page(NODES), (random) => {
    const listed = new Set(Array.from({ length: 600 }, () => hotShopper(random)));
    return { date: anyDate(random), shoppers: [...listed].slice(0, 200), first: 200 };
  });
  await underLoad('`saturations`, a page of 100', page(NODES), (random) => ({
    date: anyDate(random),
    first: 100,
  }));
  await inTurn('`saturations`, the count for a day', page('totalCount'), (nth) => ({
    date: dateOfDay(nth),
    first: 0,
  }));

  const [{ first, last }] = await data.sql(
    'SELECT min(recorded_ms) AS first, max(recorded_ms) AS last FROM orders',
  );
  const knownAt = (share) => formatInstant(Math.round(first + (last - first) * share));
  const monthAsKnown = (nth) => ({ ...month(0), knownAt: knownAt(0.9 - nth / 100) });
  await inTurn('`fleetSaturation`, a month as known then, cold', FLEET, monthAsKnown, {
    runs: 1,
    warmUps: 0,
  });
  await inTurn('`fleetSaturation`, a month as known then', FLEET, (nth) => monthAsKnown(nth + 1), {
    runs: 1,
    warmUps: 0,
  });
  await underLoad('`saturation` as known then', DAY_AS_KNOWN, (random) => ({
    ...point(random),
    knownAt: knownAt(random.integer(0, 99) / 99),
  }));

  const cramped = '`saturation`, cache a tenth of the working set';
  if (bench.wants(cramped)) {
    const [{ bytes }] = await data.sql('SELECT sum(octet_length(state)) AS bytes FROM snapshots');
    const server = await bench.serve(data, ['--cache-mb', String(Math.ceil(bytes / 10 / 2 ** 20))]);
    await underLoad(cramped, SHOPPER_DAY, point, { ours: server });
  }
  await readsAndWrites(bench);
}

/** A few hundred shoppers, who gain orders while their days are read. */
async function readsAndWrites(bench) {
  const work = '`saturation`, 90% reads and 10% writes';
  if (!bench.wants(work)) return;
  const shoppers = 300;
  const data = await bench.scratch();
  await fillOrders(data, shoppers * 320, shoppers);
  await data.build();
  await data.settle();
  let written = 0;
  function request(random) {
    const shopper = shopperName(random.skewed(shoppers));
    if (random.chance(0.9)) return { query: SHOPPER_DAY, variables: { shopper, date: anyDate(random) } };
    const id = `live-${++written}`;
    const { start, end, ...named } = anOrder(
      random,
      shopper,
      id,
      random.integer(MONTH_MS.start, MONTH_MS.end),
    );
    const order = { ...named, start: formatInstant(start), end: formatInstant(end) };
    return { query: RECORD, variables: { events: [{ id, order }] } };
  }
  const [ours, peer] = [await bench.serve(data), await bench.peer(data, ORDERS_PEER)];
  await bench.throughput({ work, ours, peer, request, target: 3 });
}
