import fc from 'fast-check';
import { nthGreatest } from '../../../src/engine/geofence/columns.js';
import { EARLIEST_MS, LATEST_MS } from '../../../src/engine/time/instant.js';

test('finds the nth greatest instant as a sort does', () => {
  const instant = fc.oneof(fc.nat(3), fc.nat(10_000), fc.integer({ min: EARLIEST_MS, max: LATEST_MS }));
  const check = (values, pick) => {
    const greatest = values.toSorted((a, b) => b - a).slice(0, 1 + (pick % values.length));
    const value = greatest.at(-1);
    const equals = greatest.filter((other) => other === value).length;
    expect(nthGreatest(Float64Array.from(values), greatest.length)).toEqual({ value, equals });
  };
  fc.assert(fc.property(fc.array(instant, { minLength: 1 }), fc.nat(), check), { seed: 9, numRuns: 300 });
});
