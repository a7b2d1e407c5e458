// Each report as one statement on the peers' tables, sent with COPY, which is PostgreSQL's quickest way to a file.
// Most write fewer columns than Tidemark does, and none keeps the file for a later download.
import { buffer } from 'node:stream/consumers';
import copyStreams from 'pg-copy-streams';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../dist/engine/time/instant.js';
import { MONTH_MS } from '../data/orders.js';
import { BY_SHOPPER, WHOLE_BY_SHOPPER } from './orders.js';
import { LEARN, VISITS } from './postgis.js';

/** The bytes of a statement's rows: CSV, or with `lines` its one column as it is. */
export async function copyOut(pool, statement, { lines = false } = {}) {
  const format = lines ? String.raw`csv, QUOTE e'\x01', DELIMITER e'\x02'` : 'csv, HEADER';
  const client = await pool.connect();
  try {
    return await buffer(client.query(copyStreams.to(`COPY (${statement}) TO STDOUT (FORMAT ${format})`)));
  } finally {
    client.release();
  }
}

/** COPY takes no parameters. */
const given = (statement, ...values) => statement.replace(/\$(\d)/g, (_, nth) => `(${values[nth - 1]})`);
const timestamp = (ms) => `(timestamp 'epoch' + (${ms}) * interval '1 ms')`;
const instant = (ms) => `to_char(${timestamp(ms)}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

export const stock = (atMs) => `
  SELECT sku, location, state, quantity FROM skus, LATERAL (
    SELECT location, state, sum(change) AS quantity FROM (
      SELECT location, source, target, sum(quantity) AS moved FROM moves
      WHERE moves.sku = skus.sku AND at_ms <= ${atMs} GROUP BY 1, 2, 3
    ) flows, LATERAL (VALUES (source, -moved), (target, moved)) sides (state, change)
    WHERE state IS NOT NULL GROUP BY 1, 2 HAVING sum(change) <> 0
  ) cells ORDER BY sku, location, state`;

export const stockEvents = (count) => `
  SELECT concat('{"id":', to_json(id), ',"stockMove":{"sku":', to_json(key), ',"at":"', ${instant('at_ms')}, '",',
    substr(body::text, 2), '}')
  FROM events WHERE org = 1 AND position <= ${count} ORDER BY position`;

const { start, end } = MONTH_MS;
const OFFSET_MS = 2 * HOUR_MS;

export const WORK_BY_SHOPPER = given(WHOLE_BY_SHOPPER, start, end);
export const WORKED_TIME_BY_SHOPPER = given(BY_SHOPPER, start, end);

/** Each shopper's worked time in each stretch of a fixed length, counted from the start of the month. */
const workBy = (lengthMs, columns) => `
  SELECT shopper, ${columns} FROM shoppers, LATERAL (
    SELECT from_ms, sum((least(upper(run), from_ms + ${lengthMs}) - greatest(lower(run), from_ms))::int)::float8 AS ms
    FROM (
      SELECT run, generate_series(lower(run) - (lower(run) - ${start}) % ${lengthMs}, upper(run) - 1, ${lengthMs}) AS from_ms
      FROM (
        SELECT unnest(range_agg(int8range(greatest(start_ms, ${start}), least(end_ms, ${end})))) AS run
        FROM orders WHERE orders.shopper = shoppers.shopper AND start_ms < ${end} AND end_ms > ${start}
      ) runs
    ) pieces GROUP BY from_ms
  ) work ORDER BY shopper, from_ms`;
const WORKED = `${timestamp(`from_ms + ${OFFSET_MS}`)}::date AS date, ms / ${MINUTE_MS} AS "workedMinutes"`;

export const WORK_BY_DAY = workBy(DAY_MS, WORKED);
export const WORK_BY_HOUR = workBy(
  HOUR_MS,
  `${WORKED}, (from_ms + ${OFFSET_MS}) / ${HOUR_MS} % 24 AS hour, ${instant('from_ms')} AS start,
   ${instant(`from_ms + ${HOUR_MS}`)} AS end, ms / ${HOUR_MS} AS saturation`,
);

export const cases = (range) => `
  SELECT id, ${instant('start_ms')} AS start, ${instant('start_ms + duration_ms')} AS end, transfers,
    CASE WHEN resolved THEN duration_ms / 1000::float8 END AS "durationSeconds",
    region, category AS "productCategory", seller
  FROM cases WHERE start_ms >= ${range.start} AND start_ms < ${range.end} ORDER BY id`;

export const FENCES = `SELECT location, pings, geometry
  FROM (${given(LEARN, 'ARRAY(SELECT location FROM sites)', 50)}) fences ORDER BY location COLLATE "C"`;

export const visits = (range) => `
  SELECT shipment, sequence, location, ${instant('"arrivedAt"')} AS "arrivedAt", ${instant('"departedAt"')} AS "departedAt"
  FROM (${given(VISITS, range.start, range.end)}) visits ORDER BY shipment COLLATE "C", sequence`;
