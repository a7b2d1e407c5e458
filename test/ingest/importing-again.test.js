import fc from 'fast-check';
import { undoImport } from '../../src/ingest/undo.js';
import { readEvents } from '../../src/store/events.js';
import { listImports, moveImport } from '../../src/store/imports.js';
import { useWorlds } from '../support/world.js';
import { importInto, jsonLines, lines, manyMoves, MOVES, standing } from './importing.js';

const newWorld = useWorlds();
let world;
beforeEach(async () => (world = await newWorld()));

const moves = (...rows) => lines('sku,at,quantity', ...rows);
const take = (content, options = MOVES) => importInto(world, content, options);
const undo = (number) => undoImport(world.database, world.org, number);
const imports = () => listImports(world.database, world.org);
const logged = () => readEvents(world.database, world.org, { after: 0, through: 1e9, limit: 100 });
const quantities = async () => (await standing(world)).map(({ quantity }) => quantity);
const [ONE, TWO, SUMMER] = ['A,2026-01-01 09:00,1', 'A,2026-01-01 09:00,2', 'A,2026-07-01 09:00,3'];

describe('row ids', () => {
  test('identical rows all count, and a second or longer copy adds nothing twice', async () => {
    expect(await take(moves(ONE, ONE, TWO))).toMatchObject({ number: 1, recorded: 3 });
    expect(await take(moves(ONE, ONE, TWO))).toMatchObject({ number: undefined, recorded: 0, duplicates: 3 });
    expect(await take(moves(ONE, ONE, TWO, ONE))).toMatchObject({ number: 2, recorded: 1, duplicates: 3 });
    expect(await quantities()).toEqual([1, 1, 2, 1]);
  });

  test('they never change, since a new release must recognise what an old one imported', async () => {
    await take(moves(ONE, ONE));
    expect((await logged()).map(({ id }) => id)).toEqual([
      'aef34cbt08esxBHliGwQolrlB4G',
      'aef34cbt08esxBHliGwQolrlB4G.1',
    ]);
  });

  test('they depend on unused cells and on the mapping, not on how the file was saved', async () => {
    await take(lines('sku,at,quantity,note', `${ONE},x`));
    const resaved = 'Title\r\nNote;Quantity;SKU;At;\r\n"x";1;A;2026-01-01 09:00;\r\n';
    expect((await take(resaved)).recorded).toBe(0);
    expect((await take(lines('sku,at,quantity,note', `${ONE},y`))).recorded).toBe(1);
    expect((await take(resaved, { ...MOVES, set: ['to=sold'] })).recorded).toBe(1);
    expect((await take(resaved, { ...MOVES, map: ['location=note'] })).recorded).toBe(1);
    expect((await take(resaved, { as: 'stockCount' })).recorded).toBe(1);
  });

  test('a file large enough for threads keeps its order, and counts identical rows that lie far apart', async () => {
    const rows = [ONE, ...manyMoves(60_000), ONE];
    expect((await take(moves(rows))).recorded).toBe(60_002);
    expect(await quantities()).toEqual(rows.map((row) => Number(row.split(',')[2])));
    expect(await take(moves(ONE, ONE, ONE))).toMatchObject({ recorded: 1, duplicates: 2 });
  });

  test('the same rows in another zone are refused before any new row is recorded', async () => {
    await take(moves(SUMMER));
    const longer = moves(TWO, Array(15_000).fill(''), SUMMER);
    await expect(take(longer, { ...MOVES, timeZone: 'Europe/London' })).rejects.toThrow(
      /line 15003 was imported by import 1 \(test.csv, in UTC\).*"tidemark import --undo 1"/,
    );
    expect(await quantities()).toEqual([3]);
  });

  test('a row that was voided by hand stays voided', async () => {
    await take(moves(ONE, TWO));
    await world.record({ void: { event: (await logged())[0].id } });
    expect(await take(moves(ONE, TWO))).toMatchObject({ recorded: 0, duplicates: 1, voided: 1 });
  });

  test('two imports of one file at once record it once', async () => {
    await Promise.all([take(moves(manyMoves(500))), take(moves(manyMoves(500)))]);
    expect(await standing(world)).toHaveLength(500);
  });

  test('a dry run counts and previews, and leaves no trace', async () => {
    await take(moves(ONE));
    const summary = await take(moves(ONE, TWO), { ...MOVES, dryRun: true });
    expect(summary).toMatchObject({ recorded: 1, duplicates: 1, preview: [{ key: 'A' }, { key: 'A' }] });
    expect([await quantities(), (await imports()).length]).toEqual([[1], 1]);
  });
});

describe('given ids', () => {
  const WITH_IDS = { ...MOVES, map: ['id=ref'] };
  const referenced = (...rows) => lines('ref,sku,at,quantity', ...rows);

  test('a repeat is a duplicate, and other content is a bad row, in the file or in the log', async () => {
    expect(await take(referenced(`a,${ONE}`, `a,${ONE}`), WITH_IDS)).toMatchObject({
      recorded: 1,
      duplicates: 1,
    });
    const file = referenced(`b,${TWO}`, `a,${TWO}`, Array(15_000).fill(''), `b,${SUMMER}`);
    await expect(take(file, WITH_IDS)).rejects.toThrow(
      'line 3: the id "a" was given before to an event with other content.\n' +
        '  line 15004: the id "b" is on line 2 with other content.',
    );
    expect(await quantities()).toEqual([1]);
    expect(await take(file, { ...WITH_IDS, skipBadRows: true })).toMatchObject({
      recorded: 1,
      bad: { count: 2 },
    });
    expect(await quantities()).toEqual([1, 2]);
  });

  test('after an undo they stay voided, and are not called duplicates', async () => {
    await take(referenced(`a,${ONE}`), WITH_IDS);
    await undo(1);
    expect(await take(referenced(`a,${ONE}`), WITH_IDS)).toMatchObject({
      recorded: 0,
      duplicates: 0,
      voided: 1,
    });
  });

  test("an undo cannot withdraw the import's own voids, and says so", async () => {
    const move = (id) => ({ id, stockMove: { sku: 'A', at: '2026-01-01T00:00:00Z', quantity: 1 } });
    await take(jsonLines(move('a'), move('b'), { id: 'c', void: { event: 'a' } }), {});
    expect(await undo(1)).toMatchObject({ voided: 1, voidsKept: 1 });
  });
});

describe('undo', () => {
  test('it voids only what that import recorded, and the file can then be read another way, repeatedly', async () => {
    await take(moves(ONE));
    for (const [nth, timeZone] of ['UTC', 'Asia/Tokyo', 'UTC'].entries()) {
      expect(await take(moves(SUMMER, SUMMER), { ...MOVES, timeZone })).toMatchObject({
        number: nth + 2,
        recorded: 2,
      });
      expect((await take(moves(SUMMER, SUMMER), { ...MOVES, timeZone })).recorded).toBe(0);
      expect((await undo(nth + 2)).voided).toBe(2);
      expect(await quantities()).toEqual([1]);
    }
    expect((await take(moves(ONE))).recorded).toBe(0);
    expect((await undo(2)).voided).toBe(0);
    expect((await imports()).map(({ state }) => state)).toEqual(['done', 'undone', 'undone', 'undone']);
  });

  test('one that was interrupted must be finished before its rows are imported again', async () => {
    await take(moves(ONE));
    await moveImport(world.database, world.org, 1, ['done'], 'undoing');
    await expect(take(moves(ONE))).rejects.toThrow('Import 1 is only partly undone');
    await undo(1);
    expect((await take(moves(ONE))).recorded).toBe(1);
  });

  test("another organisation's import is not found", async () => {
    await importInto(await newWorld(), moves(ONE), MOVES);
    await expect(undo(1)).rejects.toThrow('There is no import 1');
  });
});

test('an interrupted import is finished by running it again, and undone as one', async () => {
  const file = moves(ONE, Array(15_000).fill(''), TWO);
  const onProgress = (label) => {
    if (label === 'Recording') throw new Error('Interrupted');
  };
  await expect(take(file, { ...MOVES, onProgress })).rejects.toThrow('Interrupted');
  expect(await imports()).toMatchObject([{ state: 'unfinished', events: 1 }]);
  await world.record({ stockMove: { sku: 'live', at: 0, quantity: 9 } });
  expect(await take(file)).toMatchObject({ number: 1, resumed: true, recorded: 1, duplicates: 1 });
  expect(await imports()).toMatchObject([{ state: 'done', events: 2 }]);
  await undo(1);
  expect(await quantities()).toEqual([9]);
});

describe('where the last recorded holds', () => {
  test.each([
    ['describe', 'subject,key,material', 'SKU,A,wool', 'SKU,A,silk'],
    ['location', 'location,latitude,longitude', 'L,1,1', 'L,2,2'],
    ['stop', 'shipment,sequence,location', 'S,1,here', 'S,1,there'],
    ['order', 'shopper,order,start,end', 'P,1,2026-01-01,2026-01-02', 'P,1,2026-01-01,2026-01-03'],
  ])('a %s row that restores an earlier value takes effect, once', async (as, header, first, second) => {
    await take(lines(header, first), { as });
    await take(lines(header, second), { as });
    expect(await take(lines(header, first), { as })).toMatchObject({
      number: 3,
      recorded: 1,
      restored: 1,
      duplicates: 0,
    });
    expect((await take(lines(header, first), { as })).recorded).toBe(0);
    const [earlier, , latest] = await standing(world);
    expect(latest).toEqual(earlier);
  });

  test('a row that was voided by hand is not restored', async () => {
    const file = lines('location,latitude,longitude', 'L,1,1', 'M,2,2');
    await take(file, { as: 'location' });
    await world.record({ void: { event: (await logged())[0].id } });
    expect((await take(file, { as: 'location' })).recorded).toBe(0);
  });

  test('after any files, the log says what their rows say in turn, and a repeat adds nothing', async () => {
    const value = fc.constantFrom('', 'x', 'y');
    const file = fc.array(fc.tuple(fc.constantFrom('A', 'B'), value, value), { minLength: 1, maxLength: 4 });
    const options = { as: 'describe', set: ['subject=SKU'] };
    const property = fc.asyncProperty(fc.array(file, { minLength: 2, maxLength: 4 }), async (files) => {
      world = await newWorld();
      const expected = {};
      for (const rows of [...files, files[0]]) {
        const text = lines('key,p,q', rows.map(String));
        await take(text, options);
        expect((await take(text, options)).recorded).toBe(0);
        for (const [key, p, q] of rows)
          Object.assign(expected, p && { [`${key}p`]: p }, q && { [`${key}q`]: q });
        const said = (await standing(world)).flatMap(({ key, attributes }) =>
          attributes.map(({ name, value }) => [key + name, value]),
        );
        expect(Object.fromEntries(said)).toEqual(expected);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});
