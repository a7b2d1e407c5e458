import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { cellsOfRows } from '../../src/ingest/source/cells.js';
import { splitRows } from '../../src/ingest/source/rows.js';
import { Conventions } from '../../src/ingest/table/conventions.js';
import { DateReader } from '../../src/ingest/table/dates.js';
import { readDegrees, readWholeNumber } from '../../src/ingest/table/numbers.js';

test('any table that is written as CSV is read back, with the line of each row', async () => {
  const cell = fc.string({
    unit: fc.constantFrom('a', '"', ',', ';', '\t', '\n', '\r\n', ' ', '😀'),
    maxLength: 5,
  });
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { maxLength: 8 });
  const form = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t'),
    record_delimiter: fc.constantFrom('\n', '\r\n'),
    quoted: fc.boolean(),
  });
  const property = fc.asyncProperty(
    table,
    form,
    fc.integer({ min: 1, max: 30 }),
    async (rows, options, size) => {
      const texts = rows.map((row) => stringify([row], { ...options, quoted_match: /^\s|\s$|\n/ }));
      const pieces = texts.join('').match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
      const [cells, lines] = [[], []];
      for await (const block of splitRows(pieces, { rowBytes: 1000, delimiter: options.delimiter })) {
        cells.push(...cellsOfRows(block.rows, options.delimiter));
        lines.push(...block.lines);
      }
      expect(cells).toEqual(rows);
      expect(lines).toEqual(texts.map((_, nth) => texts.slice(0, nth).join('').split('\n').length));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('numbers', () => {
  const whole = (text, mark) =>
    readWholeNumber(text, new Conventions({ decimalMark: mark && { choice: mark } }));

  test.each([
    ['+36', 36],
    ['36.00', 36],
    ['36,0', 36],
    ['−5', -5],
    ['5-', -5],
    ['(5)', -5],
    ['1 200', 1200],
    ["1'200", 1200],
    ['1,200.00', 1200],
    ['1.200,0', 1200],
    ['1,200,000', 1_200_000],
    ['12,00,000', 1_200_000],
    ['1.2E+03', 1200],
    ['9007199254740991', Number.MAX_SAFE_INTEGER],
    ['2.000', 2, 'point'],
    ['2.000', 2000, 'comma'],
    ['2,000', 2000, 'point'],
  ])('%s is %d', (text, value, mark = undefined) => expect(whole(text, mark)).toBe(value));

  test.each([
    '2.5',
    '0,001',
    '1.0000000000000000001',
    '0x10',
    '1,20,0',
    '-',
    '.',
    'e5',
    '--1',
    '3 kg',
    'Infinity',
  ])('%s is not a whole number', (text) =>
    expect(() => whole(text)).toThrow(`"${text}" is not a whole number.`),
  );

  test('degrees take either mark', () => {
    expect(['45.464', '45,464', '-9°', '1e-5'].map(readDegrees)).toEqual([45.464, 45.464, -9, 0.00001]);
    for (const text of ['45.464.2', '-', '45 N', '.']) expect(() => readDegrees(text)).toThrow('degrees');
  });
});

describe('dates', () => {
  const read = (text, dateFormat) =>
    new Date(
      new DateReader({ timeZone: 'Europe/Rome', dateFormat }, new Conventions({})).read(text),
    ).toISOString();

  test.each(
    [
      ['2026-03-13T09:00:00Z'],
      ['2026-03-13 10:00'],
      ['2026/3/13 10:00:00.0004'],
      ['2026-03-13 09:00:00+00'],
      ['2026-03-13 14:45 +0545'],
      ['2026-03-13 09:00:00 UTC'],
      ['20260313T090000Z'],
      ['Fri, 13 Mar 2026 09:00:00 GMT'],
      ['March 13th, 2026 at 10:00\u202Fa.m.'],
      ['1773392400', 'unix'],
      ['1773392400000', 'unix-ms'],
      ['13/03/26 10:00', 'dd/MM/yy HH:mm'],
      ['20260313 04:00 -05:00', 'yyyyMMdd HH:mm ZZ'],
      ['2026-03-13 09:00Z', "yyyy-MM-dd HH:mm'Z'"],
    ].map(([text, format]) => ({ text, format })),
  )('$text is nine in the morning in UTC', ({ text, format }) => {
    expect(read(text, format)).toBe('2026-03-13T09:00:00.000Z');
  });

  test('a date alone is the start of the day, and 12 AM is too', () => {
    expect([read('2026-03-13'), read('2026-03-13 12:00 AM')]).toEqual(
      Array(2).fill('2026-03-12T23:00:00.000Z'),
    );
  });

  test.each([
    ['2026-02-30 10:00', 'is not a date and time that exists'],
    ['2026-03-13 13:00 PM', 'is not a date and time that exists'],
    ['13 Marmot 2026', 'is not a date and time that exists'],
    ['05-01 07:59:00', "has no year; add it with a template, as in --map 'at=2026-{Column}'"],
    ['13 Mar 09:00', 'has no year'],
    ['3/13/26 9:00 AM', 'has a two-digit year'],
    ['09:00', 'has no date'],
    ['1773392400', '--date-format unix'],
    ['46094.375', "spreadsheet's count of days"],
    ['2026-03-13 09:00 EST', '--date-format'],
  ])('%s is refused', (text, message) => expect(() => read(text)).toThrow(message));

  test.each([
    ['dd/MM HH:mm', 'has no year'],
    ['dd/mm/yyyy', 'has no month'],
    ['yyyy-MM-dd hh:mm', 'has h without a'],
    ['YYYY-MM-DD', "is not in Luxon's tokens"],
    ['%Y-%m-%d', "is not in Luxon's tokens"],
  ])('the format %s is refused', (format, message) => expect(() => read('', format)).toThrow(message));
});
