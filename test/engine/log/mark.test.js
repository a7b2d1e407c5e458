import fc from 'fast-check';
import { formatCursor, formatMark, parseCursor, parseKnownAt } from '../../../src/engine/log/mark.js';
import { EARLIEST_MS, LATEST_MS } from '../../../src/engine/time/instant.js';
import { mangled, orRefusal, RUNS } from '../../support/fuzz.js';

const marks = fc.record({
  org: fc.integer({ min: 1 }),
  position: fc.integer({ min: 0, max: 2 ** 48 }),
  clockMs: fc.integer({ min: EARLIEST_MS, max: LATEST_MS }),
});
const cursors = fc.record({
  mark: marks,
  after: fc.string({ unit: 'binary', minLength: 1 }).filter((key) => !key.includes('\0')),
});

test('marks and cursors are read back as they were written', () => {
  fc.assert(
    fc.property(cursors, (cursor) => {
      expect(parseKnownAt(formatMark(cursor.mark))).toEqual(cursor.mark);
      expect(parseCursor(formatCursor(cursor))).toEqual(cursor);
    }),
    RUNS,
  );
});

test('a damaged cursor is refused, or is one that the database can take', () => {
  fc.assert(
    fc.property(mangled(cursors.map(formatCursor)), (text) => {
      const cursor = orRefusal(() => parseCursor(text));
      if (!cursor) return;
      expect(Object.values(cursor.mark).every(Number.isSafeInteger)).toBe(true);
      expect(cursor.after.isWellFormed() && !cursor.after.includes('\0')).toBe(true);
    }),
    RUNS,
  );
});
