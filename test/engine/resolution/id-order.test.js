import fc from 'fast-check';
import { idOrder } from '../../../src/engine/resolution/id-order.js';

test('ids come in the order of their UTF-8 bytes', () => {
  const id = fc.string({
    unit: fc.constantFrom('a', 'b', '\u0001', '\ud7ff', '\ue000', '\uffff', '😀', '\u{10ffff}'),
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(fc.uniqueArray(id, { maxLength: 200, size: 'max' }), (ids) => {
      const expected = ids.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
      expect(Array.from(idOrder(ids), (place) => ids[place])).toEqual(expected);
    }),
    { seed: 7 },
  );
});
