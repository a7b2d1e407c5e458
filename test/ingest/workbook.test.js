import { gzipSync } from 'node:zlib';
import excel from 'exceljs';
import { useWorlds } from '../support/world.js';
import { MOVES, readers } from './importing.js';

const { read, refusal } = readers(useWorlds());
const NINE = new Date('2026-03-13T09:00:00Z');
const HEADER = ['SKU', 'At', 'Quantity'];

async function workbook(fill, options) {
  const book = new excel.Workbook();
  fill(book.addWorksheet('Moves'), book);
  return Buffer.from(await book.xlsx.writeBuffer(options));
}

test.each([
  ['shared strings', {}, false],
  ['inline strings', { useSharedStrings: false }, false],
  ['dates counted from 1904', {}, true],
])('cells are read as a person sees them, with %s', async (_, options, date1904) => {
  const file = await workbook((sheet, book) => {
    book.properties.date1904 = date1904;
    sheet.addRows([
      ['Stock of March'],
      [],
      [...HEADER, 'From', 'Location'],
      ['00420', NINE, 36, null, { richText: [{ text: 'Zü' }, { text: 'rich & co', font: { bold: true } }] }],
      [],
      [420, '13.03.2026 09:00', { formula: '0.1*3*120', result: 36.00000000000001 }],
      [4006381333931, { formula: 'B4', result: NINE }, '36.0'],
    ]);
    sheet.mergeCells('A1:C1');
    sheet.getCell('A6').numFmt = '00000';
    sheet.getCell('B7').numFmt = 'dd/mm/yyyy hh:mm';
  }, options);
  const move = { sku: '00420', at: '2026-03-13T08:00:00.000Z', quantity: 36, to: 'available' };
  expect(await read(file, { ...MOVES, timeZone: 'Europe/Rome' })).toEqual([
    { ...move, location: 'Zürich & co' },
    move,
    { ...move, sku: '4006381333931' },
  ]);
});

test('a date cell and a time cell join in a template, whatever --date-format says of text', async () => {
  const file = await workbook((sheet) => {
    sheet.addRows([
      ['sku', 'day', 'time', 'quantity'],
      ['A', new Date('2026-03-13'), 0.375, 1],
      ['B', '13/3/26', '9h', 1],
    ]);
    sheet.getCell('C2').numFmt = 'h:mm';
  });
  const moves = await read(gzipSync(file), { ...MOVES, map: ['at={day} {time}'], dateFormat: "d/M/yy H'h'" });
  expect(moves.map(({ at }) => at)).toEqual([NINE.toISOString(), NINE.toISOString()]);
});

test('the first visible sheet with the columns is read unless another is named', async () => {
  const file = await workbook((hidden, book) => {
    hidden.state = 'hidden';
    hidden.addRows([HEADER, ['hidden', NINE, 1]]);
    book.addWorksheet('Notes').addRow(['Exported on Friday']);
    for (const name of ['March', 'April']) book.addWorksheet(name).addRows([HEADER, [name, NINE, 1]]);
  });
  expect(await read(file, MOVES)).toMatchObject([{ sku: 'March' }]);
  expect(await read(file, { ...MOVES, sheet: 'april' })).toMatchObject([{ sku: 'April' }]);
  expect(await refusal(file, { ...MOVES, sheet: 'May' })).toBe(
    'There is no sheet "May"; the sheets are "Moves", "Notes", "March", "April".',
  );
});

test('text that is not ASCII survives in a sheet of many pieces', async () => {
  const skus = Array.from({ length: 1500 }, (_, nth) => `${'倉庫é'.repeat(10)}${nth}`);
  const file = await workbook((sheet) => sheet.addRows([HEADER, ...skus.map((sku) => [sku, NINE, 1])]));
  expect((await read(file, MOVES)).map(({ sku }) => sku)).toEqual(skus);
});

test("an error cell, or a formula with no result, is a bad row by the sheet's number for it", async () => {
  const rows = [
    HEADER,
    [],
    [{ error: '#N/A' }, NINE, 1],
    ['A', NINE, 1, { formula: 'A1' }],
    ['B', NINE, 1, 'here', { error: '#REF!' }],
  ];
  const file = await workbook((sheet) => sheet.addRows([[...HEADER, 'Location', 'Note'], ...rows.slice(1)]));
  expect((await refusal(file, MOVES)).split('\n').slice(0, 3)).toEqual([
    '2 of 3 rows are bad, so nothing was recorded.',
    '  line 3, column "SKU": the cell holds the error #N/A; correct it, or give --null to leave it out.',
    '  line 4, column "Location": the cell holds a formula that was never calculated; save the file from a spreadsheet.',
  ]);
});

test('a workbook that is cut short is refused', async () => {
  const file = await workbook((sheet) => sheet.addRow(HEADER));
  expect(await refusal(file.subarray(0, -200), MOVES)).toContain('The workbook is damaged or cut short');
});
