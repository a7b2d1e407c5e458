import type { Fold } from '../log/fold.js';
import { polygonsOf, type Geometry } from './geojson.js';
import type { Point } from './sphere.js';

export interface Location {
  readonly address: Point;
  readonly name?: string;
  readonly drawn?: Geometry;
}

/** The last `location` event holds, except that one with no fence keeps the fence drawn before. */
export const LOCATION: Fold<Location | null, 'location'> = {
  name: 'location',
  subject: 'LOCATION',
  kinds: ['location'],
  empty: null,
  apply: (state, facts) =>
    facts.reduce(
      (before, { body: { latitude, longitude, name, fence } }) => ({
        address: { latitude, longitude },
        name,
        drawn: fence ?? before?.drawn,
      }),
      state,
    ),
  sizeBytes: (state) =>
    160 + (state?.name?.length ?? 0) + (state?.drawn ? 100 * polygonsOf(state.drawn).flat(2).length : 0),
};
