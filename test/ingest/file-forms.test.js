import { gzipSync } from 'node:zlib';
import { useWorlds } from '../support/world.js';
import { jsonLines, lines, MOVES, readers } from './importing.js';

const { read, refusal } = readers(useWorlds());

const CLEAN = lines(
  'sku,at,quantity,location',
  '00420,2026-03-13 09:00,36,Zürich',
  '€-7,2026-03-02 21:30,-1200,',
);
const EXPECTED = [
  { sku: '00420', at: '2026-03-13T09:00:00.000Z', quantity: 36, to: 'available', location: 'Zürich' },
  { sku: '€-7', at: '2026-03-02T21:30:00.000Z', quantity: -1200, to: 'available' },
];
const WINDOWS_1252 = Buffer.from(CLEAN.replace('€', '\x80'), 'latin1');
const dated = (first, second) => CLEAN.replace('2026-03-13 09:00', first).replace('2026-03-02 21:30', second);

test.each([
  ['a clean file', CLEAN],
  ['no last line break', CLEAN.trimEnd()],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR alone', CLEAN.replaceAll('\n', '\r')],
  ['mixed line ends', CLEAN.replace('\n', '\r\n')],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['bars', CLEAN.replaceAll(',', '|')],
  [
    'semicolons and decimal commas',
    CLEAN.replaceAll(',', ';').replace('36', '36,0').replace('1200', '1.200'),
  ],
  ["Excel's sep= line", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
  ['every cell quoted', CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ['spaces round the cells', CLEAN.replaceAll(',', ' , ')],
  ['a byte-order mark', `\uFEFF${CLEAN}`],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['Windows-1252', WINDOWS_1252, { encoding: 'windows-1252' }],
  ['gzip', gzipSync(CLEAN)],
  ['a title', `Stock; March, "final"\nSKU,,,\n\n${CLEAN}`],
  ['empty rows', CLEAN.replaceAll('\n', '\n\n,,,\n  \n')],
  ['empty columns at both ends', CLEAN.replace(/.+/g, ',$&,,')],
  ['a header that comes again', CLEAN.replace('€', 'sku,at,quantity,location\n€')],
  ['headers in another case', CLEAN.replace('sku,at,quantity', 'S_K-U, At ,QUANTITY')],
  ['36.0 for an integer', CLEAN.replace('36', '36.0')],
  ['dotted dates', dated('13.03.2026 09:00', '02.03.2026 21:30')],
  ['American dates', dated('3/13/2026 9:00 AM', '3/2/2026 9:30 PM')],
  ['named months', dated('13-Mar-2026 09:00', '"March 2, 2026 9:30 pm"')],
  ['another delimiter', CLEAN.replaceAll(',', '^'), { delimiter: '^' }],
])('%s gives the same events, however it is cut into pieces', async (_, content, options = {}) => {
  expect(await read(content, { ...MOVES, ...options })).toEqual(EXPECTED);
  expect(await read(content, { ...MOVES, ...options, pieceBytes: 1 })).toEqual(EXPECTED);
});

test.each([
  ['"Leeds, west"', 'Leeds, west'],
  ['"the ""big"" box"', 'the "big" box'],
  ['"two \nlines"', 'two \nlines'],
  ['"two\r\nlines"', 'two\r\nlines'],
  ['"say \n""when""\n\nnow"', 'say \n"when"\n\nnow'],
  ['"{""size"": [1, 2.5]}"', '{"size": [1, 2.5]}'],
  ['" kept "', ' kept '],
  ['12" pipe', '12" pipe'],
  ['ʃ😀', 'ʃ😀'],
  ['""', undefined],
])('the cell %j is %j', async (cell, text) => {
  const file = lines('case,text,at,handler', `1,${cell},2026-01-01,robot`, '2,next,2026-01-01,Human');
  const messages = await read(file, { as: 'message', pieceBytes: 3 });
  expect(messages.map((each) => [each.text, each.handler])).toEqual([
    [text, 'ROBOT'],
    ['next', 'HUMAN'],
  ]);
});

test('a quote that is never closed spoils only its own line', async () => {
  const file = lines(
    'sku,at,quantity',
    '"A,2026-01-01,1',
    'B,2026-01-01,2',
    '"C",2026-01-01,3',
    '"D,2026-01-01,4',
  );
  expect(await refusal(file, MOVES)).toMatch(
    /2 of 4 rows.*\n {2}line 2: a quoted cell is not closed.*\n {2}line 5:/,
  );
  expect((await read(file, { ...MOVES, skipBadRows: true })).map(({ sku }) => sku)).toEqual(['B', 'C']);
});

test('JSON Lines may have a mark, CRLF and blank lines', async () => {
  const events = EXPECTED.map((stockMove, nth) => ({ id: `e${nth}`, stockMove }));
  expect(await read(gzipSync(`\uFEFF\n${jsonLines(events).replaceAll('\n', '\r\n \r\n')}`))).toEqual(
    EXPECTED,
  );
});

test.each([
  ['Windows-1252 that is not named', WINDOWS_1252, MOVES, /^The file is not UTF-8 text.*--encoding/],
  ['UTF-16 with no mark', Buffer.from('sku,at,quantity\n', 'utf16le'), MOVES, /--encoding/],
  ['half a character at the end', Buffer.from(`${CLEAN}€`).subarray(0, -1), MOVES, /--encoding/],
  ['an unknown encoding', CLEAN, { ...MOVES, encoding: 'klingon' }, /--encoding "klingon" is unknown/],
  ['gzip that is cut short', gzipSync(CLEAN).subarray(0, -12), MOVES, /gzip data is damaged or cut short/],
  ['an empty file', '', MOVES, /no header/],
  ['a table with no kind', CLEAN, {}, /give --as with one of stockMove,/],
  ['a JSON array', '[\n {"id": 1}]', {}, /one JSON array/],
  ['an old Excel file', Buffer.from('d0cf11e0a1b11ae1', 'hex'), MOVES, /old Excel file/],
  ['a mapping for JSON Lines', '{}', { map: ['sku=a'] }, /--map is for tables/],
  ['a short row', `${CLEAN}A,2026-01-01,1`, MOVES, /line 4: the header has 4 cells, and this row has 3/],
  [
    'a long row',
    `${CLEAN}A,2026-01-01,1,5,here`,
    MOVES,
    /line 4: the header has 4 cells, and this row has 5/,
  ],
  [
    'a row over the limit',
    `${CLEAN}${'é'.repeat(51)}\n`,
    { ...MOVES, maxRowBytes: 100 },
    /line 4.*limit is 100/,
  ],
  [
    'a cell of many lines over the limit',
    `${CLEAN}"${'A,2026-01-01,1,\n'.repeat(20)}`,
    { ...MOVES, maxRowBytes: 100, skipBadRows: true },
    /line 4.*never closed/,
  ],
  ['a line that never ends', `{${' '.repeat(2 ** 21)}`, {}, /line 1.*limit is 1048576/],
])('%s is refused with the cause', async (_, content, options, message) => {
  expect(await refusal(content, options)).toMatch(message);
});
