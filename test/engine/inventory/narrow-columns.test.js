import fc from 'fast-check';
import { countAtMost, lengthOf, packNarrow, valueAt } from '../../../src/engine/inventory/narrow-columns.js';
import { RUNS } from '../../support/fuzz.js';

const { MAX_SAFE_INTEGER } = Number;
/** Spans on both sides of each width's limit. */
const SPANS = [1, 2, 4, 6].flatMap((bytes) => [256 ** bytes - 1, 256 ** bytes]);

const wholeNumbers = fc.oneof(
  fc.array(fc.maxSafeInteger()),
  fc
    .tuple(fc.integer({ min: -(2 ** 52), max: 2 ** 52 }), fc.constantFrom(...SPANS))
    .chain(([least, span]) =>
      fc.array(fc.integer({ min: least, max: least + span })).map((rest) => [least + span, ...rest, least]),
    ),
);
const anyNumbers = fc.oneof(
  wholeNumbers,
  fc.array(fc.constantFrom(NaN, Infinity, 0, MAX_SAFE_INTEGER, -MAX_SAFE_INTEGER)),
);

const valuesOf = (packed, column) =>
  Array.from({ length: lengthOf(packed, column) }, (_, row) => valueAt(packed, column, row));

test('columns give back exactly what they were given', () => {
  fc.assert(
    fc.property(fc.array(anyNumbers, { maxLength: 4 }), (columns) => {
      const packed = packNarrow(columns);
      expect(columns.map((_, column) => valuesOf(packed, column))).toEqual(columns);
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test('a sorted column is searched as a scan would', () => {
  fc.assert(
    fc.property(wholeNumbers, (values) => {
      const packed = packNarrow([[7], values.sort((a, b) => a - b)]);
      for (const sought of [-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER, ...values.flatMap((v) => [v - 1, v])]) {
        expect(countAtMost(packed, 1, sought)).toBe(values.filter((value) => value <= sought).length);
      }
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test('numbers that lie close together take a byte each, however large', () => {
  const bytesOf = (count) =>
    packNarrow([Array.from({ length: count }, (_, nth) => 2 ** 50 + nth)]).byteLength;
  expect(bytesOf(256) - bytesOf(0)).toBe(256);
});
