import { useWorlds } from '../support/world.js';
import { importInto, lines, manyMoves, MOVES, readers, standing } from './importing.js';

const newWorld = useWorlds();
const { read, refusal } = readers(newWorld);
const moves = (...rows) => lines('sku,at,quantity', ...rows);

test('templates, constants, translations and nulls make up the fields', async () => {
  const file = lines(
    'Ticket,Day,Time,Who,Status,Product Category,id',
    '7,2026-03-13,09:00,Bot,open,NULL,x',
    '7,2026-03-13,09:05,human,Done,shoes,x',
    '8,2026-03-13,09:06,BOT,OPEN,,x',
  );
  const options = {
    as: 'message',
    map: ['case=T-{ticket}', 'at={Day} {Time}', 'handler=who', 'outcome=Status'],
    set: ['channel=chat'],
    value: ['handler:Bot=ROBOT', 'outcome:open=', 'outcome:Done=resolved', 'product_category:=other'],
    null: ['NULL'],
    timeZone: 'Asia/Kathmandu',
  };
  const shared = { case: 'T-7', channel: 'chat', handler: 'ROBOT', productCategory: 'other' };
  expect(await read(file, options)).toEqual([
    { ...shared, at: '2026-03-13T03:15:00.000Z' },
    {
      ...shared,
      at: '2026-03-13T03:20:00.000Z',
      handler: 'HUMAN',
      outcome: 'RESOLVED',
      productCategory: 'shoes',
    },
    { ...shared, at: '2026-03-13T03:21:00.000Z', case: 'T-8' },
  ]);
});

test("a description's other columns are attributes, and a repeated column gives several values", async () => {
  const file = lines('Code,fitType,CATEGORY,Tag,tag,Fabric,colour', 'A,slim,tops,new,sale,wool,');
  const options = { as: 'describe', map: ['key=Code', 'material=Fabric'], set: ['subject=sku', 'year=2026'] };
  const [{ subject, key, attributes }] = await read(file, options);
  expect([subject, key, attributes.map(({ name, value }) => `${name}=${value}`)]).toEqual([
    'SKU',
    'A',
    ['category=tops', 'fitType=slim', 'material=wool', 'tag=new', 'tag=sale', 'year=2026'],
  ]);
});

test('a missing column is named, with those that the file has', async () => {
  expect(await refusal(lines('Stock of March', 'Code;When;Quantity', 'A;2026-01-01;1'), MOVES)).toBe(
    'stockMove needs a column for sku and at. The file\'s columns are "Code", "When", "Quantity". ' +
      'Name one with --map sku=Column, or give every row a value with --set sku=VALUE.',
  );
});

test.each([
  [
    { map: ['sku=Code'] },
    '--map sku: there is no column "Code". The file\'s columns are "sku", "at", "quantity".',
  ],
  [{ map: ['at={at} {time}'] }, 'there is no column "time"'],
  [{ map: ['amount=quantity'] }, '"amount" is not a field of stockMove'],
  [{ map: ['sku'] }, '--map "sku" cannot be read'],
  [{ map: ['sku=sku'], set: ['SKU=A'] }, 'sku is given twice'],
  [{ set: ['id=1'] }, 'the same id'],
  [{ value: ['from:a=b'] }, '--value from: no column gives that field'],
  [{ as: 'sale' }, '"sale" is not a kind of event'],
  [{ timeZone: 'Rome' }, '"Rome" is not a time zone'],
  [{ set: ['quantity=few'], skipBadRows: true }, '1 of 1 row is bad'],
])('%j is refused', async (options, message) => {
  expect(await refusal(moves('A,2026-01-01,1'), { ...MOVES, ...options })).toContain(message);
});

test('two columns that could fill one field are refused', async () => {
  expect(await refusal(lines('SKU,at,quantity,Sku', 'A,2026-01-01,1,B'), MOVES)).toContain('Columns 1 and 4');
});

test('bad rows are listed by line, column and cause, and can be skipped', async () => {
  const file = lines(
    'Code,at,quantity',
    '"A\n1",2026-01-01,1',
    ',2026-01-01,1',
    '',
    'B,2026-02-30,1',
    'C,2026-01-01,2.5',
  );
  const options = { ...MOVES, map: ['sku=Code'] };
  expect((await refusal(file, options)).split('\n')).toEqual([
    '3 of 4 rows are bad, so nothing was recorded.',
    '  line 4, column "Code": stockMove.sku: it is required.',
    '  line 6, column "at": "2026-02-30" is not a date and time that exists.',
    '  line 7, column "quantity": "2.5" is not a whole number.',
    'Correct the file, or give --skip-bad-rows to take the rest.',
  ]);
  expect(await read(file, { ...options, skipBadRows: true })).toMatchObject([{ sku: 'A\n1' }]);
});

test('a bad row far down records nothing, and only the first ten are listed', async () => {
  const message = await refusal(moves(manyMoves(10_050), Array(12).fill('A,never,1')), MOVES);
  expect(message).toMatch(/^12 of 10062 rows are bad.*\n {2}line 10052,(.*\n){10} {2}and 2 more/);
});

describe('one way of reading throughout', () => {
  test('a date chunks later settles the order of the first', async () => {
    const world = await newWorld();
    const file = moves(
      'A,01/02/2026,1',
      Array(25_000).fill(''),
      'B,03/04/2026,1',
      Array(25_000).fill(''),
      'C,13/04/2026,1',
    );
    const { settled } = await importInto(world, file, MOVES);
    expect((await standing(world)).map(({ at }) => at.slice(0, 10))).toEqual([
      '2026-02-01',
      '2026-04-03',
      '2026-04-13',
    ]);
    expect(settled.dateOrder).toEqual({ choice: 'day-first', line: 50_004 });
  });

  test('dates that nothing settles are refused with formats that work, even when bad rows are skipped', async () => {
    const file = moves('A,2026-01-01,1', 'B,1/2/2026 9:00 PM,1');
    expect(await refusal(file, { ...MOVES, skipBadRows: true })).toBe(
      'Nothing was recorded, because of line 3, column "at": "1/2/2026 9:00 PM" could be day-first or month-first, ' +
        'and no other date tells; give --date-format "d/M/yyyy h:mm a" or "M/d/yyyy h:mm a".',
    );
    const [{ at }] = await read(moves('B,1/2/2026 9:00 PM,1'), { ...MOVES, dateFormat: 'd/M/yyyy h:mm a' });
    expect(at).toBe('2026-02-01T21:00:00.000Z');
  });

  test('a date in the other order is a bad row', async () => {
    expect(await refusal(moves('A,13/01/2026,1', 'B,01/13/2026,1'), MOVES)).toContain(
      'line 3, column "at": "01/13/2026" is month-first, but the date on line 2 is day-first.',
    );
  });

  test('1.000 is refused unless another number or --decimal settles it', async () => {
    const file = moves('A,2026-01-01,1.000');
    expect(await refusal(file, MOVES)).toContain('--decimal point or --decimal comma');
    expect(await read(file, { ...MOVES, decimal: 'comma' })).toMatchObject([{ quantity: 1000 }]);
    expect(await read(`${file}B,2026-01-01,1200.000`, MOVES)).toMatchObject([
      { quantity: 1 },
      { quantity: 1200 },
    ]);
  });
});

test('a skipped time moves forward, a repeated one is the first, and both are counted', async () => {
  const world = await newWorld();
  const file = moves('A,2026-03-29 02:30,1', 'A,2026-10-25 02:30,1', 'B,2026-10-25 02:30,1');
  const summary = await importInto(world, file, { ...MOVES, defaultTimeZone: 'Europe/Rome' });
  expect(summary).toMatchObject({ skippedTimes: 1, repeatedTimes: 2 });
  const [skipped, repeated] = await standing(world);
  expect([skipped.at, repeated.at]).toEqual(['2026-03-29T01:30:00.000Z', '2026-10-25T00:30:00.000Z']);
});
