import { jest } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { FORMATS } from '../../../src/engine/exports/formats.js';
import { questionOf } from '../../../src/engine/exports/question.js';
import { REPORT_NAMES, REPORTS } from '../../../src/engine/exports/reports.js';
import { eventFromJson } from '../../../src/engine/log/event-input.js';
import { ReportFile } from '../../../src/jobs/exports/file.js';
import { csv } from '../../../src/jobs/exports/formats/csv.js';
import { parquet } from '../../../src/jobs/exports/formats/parquet.js';
import { stockMove } from '../../support/exports.js';
import { RUNS } from '../../support/fuzz.js';
import { useWorlds } from '../../support/world.js';

const newWorld = useWorlds();
const MARCH = { from: '2026-03-01', to: '2026-04-01' };
const at = (time) => `2026-03-02T${time}:00Z`;

async function bytesOf(world, wanted) {
  const view = await world.ledger.pin();
  const range = REPORTS[wanted.report].range === 'required' ? MARCH : undefined;
  const file = new ReportFile(view, questionOf({ format: 'CSV', range, ...wanted }, view.settings));
  return concatenated(file.chunks(() => {}));
}
async function concatenated(pieces) {
  const held = [];
  for await (const piece of pieces) held.push(Buffer.from(piece));
  return Buffer.concat(held);
}
const textOf = async (world, wanted) => String(await bytesOf(world, wanted));
const linesOf = async (world, wanted) =>
  (await textOf(world, { ...wanted, format: 'JSONL' })).split('\n').slice(0, -1).map(JSON.parse);
const asFile = (bytes) => new Uint8Array(bytes).buffer;

const order = (id, start, end) => ({ order: { shopper: 'ada', order: id, start: at(start), end: at(end) } });
const message = (id, time, more) => ({ message: { case: id, at: at(time), handler: 'ROBOT', ...more } });
const trip = (shipment) => [
  { stop: { shipment, location: 'yard', sequence: 1 } },
  { stop: { shipment, location: 'nowhere', sequence: 2 } },
  ...Array.from({ length: 10 }, (_, nth) => ({
    ping: { shipment, at: at(`10:0${nth}`), latitude: 45 + nth / 1e5, longitude: 9 + (nth % 3) / 1e5 },
  })),
];

let world;
beforeAll(async () => {
  world = await newWorld();
  await world.record(
    { stockMove: { sku: 'tee', at: at('09:00'), quantity: 5, location: 'north' } },
    { stockMove: { sku: 'tee', at: at('11:00'), quantity: 2, from: 'available', to: 'damaged' } },
    stockMove('cap', 2 ** 40),
    [order('1', '08:30', '10:30'), order('2', '10:10', '11:20')],
    [order('3', '11:40', '12:40'), order('4', '11:50', '12:30')],
    message('b', '09:00', { region: 'east', channel: 'chat' }),
    message('b', '09:05', { handler: 'HUMAN', outcome: 'RESOLVED' }),
    message('a', '10:00'),
    { location: { location: 'yard', latitude: 45, longitude: 9, name: 'The "yard", Milan' } },
    { location: { location: 'shed', latitude: 46, longitude: 9 } },
    ...['t1', 't2', 't3'].map(trip),
  );
});

test('INVENTORY has a row for each quantity, at the instant and for the keys asked for', async () => {
  expect(await textOf(world, { report: 'INVENTORY' })).toBe(
    `sku,location,state,quantity\ncap,,available,${2 ** 40}\ntee,north,available,5\ntee,,available,-2\ntee,,damaged,2\n`,
  );
  expect(
    await linesOf(world, { report: 'INVENTORY', at: Date.parse(at('10:00')), keys: ['tee', 'no'] }),
  ).toEqual([{ sku: 'tee', location: 'north', state: 'available', quantity: 5 }]);
});

test('a quantity that is no longer exact fails the report', async () => {
  const huge = await newWorld();
  await huge.record(stockMove('sand', 2 ** 53 - 1), stockMove('sand', 2 ** 53 - 1));
  await expect(textOf(huge, { report: 'INVENTORY' })).rejects.toThrow('"sand" is too large to be exact');
});

test('the saturation reports say what the query says, in the zone asked for', async () => {
  const timeZone = 'Asia/Kathmandu';
  const { saturation } =
    await world.ask(`{ saturation(shopper: "ada", date: "2026-03-02", timeZone: "${timeZone}") {
    shopper date workedMinutes batchedMinutes availableMinutes saturation availableFrom provisional
    hours { hour start end workedMinutes batchedMinutes shiftMinutes saturation } } }`);
  const { hours, ...day } = saturation;
  expect(await linesOf(world, { report: 'SATURATION_BY_DAY', timeZone })).toEqual([{ ...day, orders: 4 }]);
  expect(await linesOf(world, { report: 'SATURATION_BY_HOUR', timeZone })).toEqual(
    hours.map((hour) => ({ shopper: 'ada', date: '2026-03-02', ...hour })),
  );
  expect(await textOf(world, { report: 'SATURATION_BY_SHOPPER' })).toBe(
    `shopper,orders,workedMinutes,batchedMinutes,availableMinutes,saturation\nada,4,230,60,300,${230 / 300}\n`,
  );
});

test('CASES says what the query says, in order of id', async () => {
  const fields = Object.keys(REPORTS.CASES.columns).join(' ');
  const { a, b } = await world.ask(`{ a: case(id: "a") { ${fields} } b: case(id: "b") { ${fields} } }`);
  expect(await linesOf(world, { report: 'CASES' })).toEqual([a, b]);
  expect(await linesOf(world, { report: 'CASES', keys: ['b'] })).toEqual([b]);
});

test('GEOFENCES as GeoJSON has the fence that the query gives, and no geometry where there is none', async () => {
  const { geofence } = await world.ask(
    '{ geofence(location: "yard") { name status geometry areaSquareMeters } }',
  );
  const { geometry, ...properties } = geofence;
  expect(geometry.type).toBe('Polygon');
  expect(JSON.parse(await textOf(world, { report: 'GEOFENCES', format: 'GEOJSON' }))).toMatchObject({
    type: 'FeatureCollection',
    features: [
      { type: 'Feature', geometry: null, properties: { location: 'shed', status: 'TOO_FEW_SHIPMENTS' } },
      { type: 'Feature', geometry, properties: { location: 'yard', shipments: 3, ...properties } },
    ],
  });
});

test("VISITS has a shipment's stops, as points in GeoJSON", async () => {
  const { shipment } = await world.ask(
    '{ shipment(id: "t2") { stops { sequence location visited arrivedAt departedAt } } }',
  );
  const { features } = JSON.parse(await textOf(world, { report: 'VISITS', format: 'GEOJSON', keys: ['t2'] }));
  expect(features.map(({ properties }) => properties)).toMatchObject(shipment.stops);
  expect(features.map(({ geometry }) => geometry)).toEqual([{ type: 'Point', coordinates: [9, 45] }, null]);
});

test.each(REPORT_NAMES.filter((name) => name !== 'EVENTS'))(
  '%s has the same rows in every format',
  async (report) => {
    const lines = await linesOf(world, { report });
    const columns = Object.entries(REPORTS[report].columns);
    const each = (convert) =>
      lines.map((line) =>
        Object.fromEntries(columns.map(([name, type]) => [name, convert(line[name], type)])),
      );
    const inParquet = { integer: BigInt, json: JSON.stringify, instant: (text) => new Date(text) };
    inParquet.date = inParquet.instant;

    expect(lines.length).toBeGreaterThan(0);
    expect(parse(await textOf(world, { report }), { columns: true })).toEqual(
      each((value, type) => (value === null ? '' : type === 'json' ? JSON.stringify(value) : String(value))),
    );
    expect(
      await parquetReadObjects({ file: asFile(await bytesOf(world, { report, format: 'PARQUET' })) }),
    ).toEqual(each((value, type) => (value === null ? null : (inParquet[type]?.(value) ?? value))));
  },
);

test('a report with no rows is still a valid file with its columns', async () => {
  const empty = await newWorld();
  const [csv, lines, typed, map] = await Promise.all(
    FORMATS.map((format) => bytesOf(empty, { report: 'VISITS', format })),
  );
  const names = Object.keys(REPORTS.VISITS.columns);
  expect([String(csv), String(lines)]).toEqual([`${names.join()}\n`, '']);
  expect(parquetMetadata(asFile(typed)).schema.map(({ name }) => name)).toEqual(['root', ...names]);
  expect(JSON.parse(map)).toEqual({ type: 'FeatureCollection', features: [] });
  expect(await textOf(empty, { report: 'EVENTS', format: 'JSONL' })).toBe('');
});

test('in CSV a formula stays text, a negative number stays a number, and other text is as it was', async () => {
  const odd = await newWorld();
  const formulas = ['\t=1', '\n=1', '\r=1', ' =1', '+1', '-1+2', '=A1&"x"', '@SUM(A1)', '＝1'];
  const others = ['00420', 'a "b", c\nd', 'a=b', 'é😀'];
  await odd.record([...formulas, ...others].map((sku) => stockMove(sku, -3)));
  const rows = parse(await textOf(odd, { report: 'INVENTORY' }), { columns: true });
  expect(rows.map(({ sku }) => sku).sort()).toEqual([...formulas.map((sku) => `'${sku}`), ...others].sort());
  expect(new Set(rows.map(({ quantity }) => quantity))).toEqual(new Set(['-3']));
  const lines = await linesOf(odd, { report: 'INVENTORY' });
  expect(lines.map(({ sku }) => sku).sort()).toEqual([...formulas, ...others].sort());
});

test('CSV gives back any text that is no formula, however long, and tells an empty one from null', async () => {
  const texts = fc.string({ unit: fc.constantFrom(...'ab ,;"\n\r\t=é€😀') });
  const cells = fc.oneof(
    texts.map((text) => `a${text}`),
    fc.constantFrom(null, '', '€"'.repeat(50_000)),
  );
  const cast = (value, { quoting }) => (value === '' && !quoting ? null : value);
  const property = fc.asyncProperty(fc.array(fc.record({ one: cells, two: cells })), async (rows) => {
    const file = await concatenated(csv({ columns: { one: 'text', two: 'text' } }, [rows, rows]));
    expect(parse(file, { columns: true, cast })).toEqual([...rows, ...rows]);
  });
  await fc.assert(property, { ...RUNS, numRuns: 10 });
});

test.each([
  ['many rows', 70_000, 1, [65_536, 4464]],
  ['long rows', 20, 2 ** 20, [16, 4]],
])('Parquet ends a row group before it grows large: %s', async (_, count, length, groups) => {
  const rows = Array.from({ length: count }, (_, nth) => ({ nth, text: 'x'.repeat(length) }));
  const file = asFile(await concatenated(parquet({ columns: { nth: 'integer', text: 'text' } }, [rows])));
  expect(parquetMetadata(file).row_groups.map((group) => Number(group.num_rows))).toEqual(groups);
  const [last] = await parquetReadObjects({ file, rowStart: count - 1, columns: ['nth'] });
  expect(last).toEqual({ nth: BigInt(count - 1) });
});

test('progress is the share of the keys, or of the log, that has been written', async () => {
  const large = await newWorld();
  await large.record(Array.from({ length: 5000 }, (_, nth) => stockMove(`sku-${nth}`, 1)));
  const view = await large.ledger.pin();
  let nowMs = 0;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => (nowMs += 1000));
  const sharesOf = async (report) => {
    const shares = [];
    const file = new ReportFile(view, questionOf({ report, format: 'CSV' }, view.settings));
    await concatenated(file.chunks((share) => shares.push(share)));
    return shares;
  };
  const shares = [await sharesOf('INVENTORY'), await sharesOf('EVENTS')];
  clock.mockRestore();
  expect(shares).toEqual([
    [0.2, 0.4, 0.6, 0.8, 0.99],
    [0.2, 0.4, 0.6, 0.8, 0.99],
  ]);
});

describe('EVENTS', () => {
  const voiding = (event) => ({ id: `not-${event}`, void: { event } });
  const idsOf = async (log, wanted) =>
    (await linesOf(log, { report: 'EVENTS', ...wanted })).map(({ id }) => id);

  test('has the fields of the events query', async () => {
    const { events } = await world.ask('{ events { nodes { id kind at recordedAt mark voided body } } }');
    const rows = parse(await textOf(world, { report: 'EVENTS' }), { columns: true });
    expect(
      rows.map((row) => ({
        ...row,
        at: row.at || null,
        voided: row.voided === 'true',
        body: JSON.parse(row.body),
      })),
    ).toEqual(events.nodes);
  });

  test('as JSON Lines, recorded again, gives the same log, however long the log and its events', async () => {
    const [original, copy] = [await newWorld(), await newWorld()];
    await original.record(
      voiding('late'),
      await linesOf(world, { report: 'EVENTS' }),
      message('c', '10:00', { text: 'é'.repeat(5000) }),
      Array.from({ length: 4500 }, (_, nth) => stockMove(`sku-${nth % 7}`, nth)),
      { describe: { subject: 'SKU', key: 'tee', attributes: [{ name: 'size', value: null }] } },
      { id: 'late', ...stockMove('tee', 100) },
    );
    const lines = await linesOf(original, { report: 'EVENTS' });
    await copy.ledger.record(lines.map(eventFromJson));
    expect(lines).toHaveLength((await original.ledger.pin()).position);
    expect(lines.find((line) => line.message?.case === 'c').message.text).toHaveLength(5000);
    for (const wanted of [{ report: 'EVENTS', format: 'JSONL' }, { report: 'INVENTORY' }]) {
      expect(await textOf(copy, wanted)).toBe(await textOf(original, wanted));
    }
  });

  test('brings each void along with its target, and no void that was denied', async () => {
    const log = await newWorld();
    await log.record(
      [voiding('a1'), voiding('b1'), voiding('never')],
      ['a1', 'a2', 'a3'].map((id) => ({ id, ...stockMove('a', 1) })),
      { id: 'b1', ...stockMove('b', 1, '2026-05-01T00:00:00Z') },
      { id: 'talk', ...message('a', '10:00') },
      voiding('a2'),
    );
    await log.ledger.record([eventFromJson(voiding('a3'))], { domains: ['GEOFENCE'] });
    const ofA = ['not-a1', 'a1', 'a2', 'a3', 'talk', 'not-a2'];
    expect(await idsOf(log, { keys: ['a'] })).toEqual(ofA);
    expect(await idsOf(log, { range: MARCH })).toEqual(ofA);
    expect(await idsOf(log, { subjects: ['CASE'] })).toEqual(['talk']);
    expect((await idsOf(log)).join(' ')).toBe('not-a1 not-b1 not-never a1 a2 a3 b1 talk not-a2');
  });
});
