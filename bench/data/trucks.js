import { TruckWorld } from '../../dist/demo/trucks/world.js';
import { DAY_MS } from '../../dist/engine/time/instant.js';

const START_MS = Date.parse('2025-03-01T00:00:00Z');
export const PERIOD = { start: START_MS, end: START_MS + 60 * DAY_MS };

/** Fences are learned before this, and judged on the trips after it. */
export const SPLIT_MS = START_MS + 40 * DAY_MS;

/** No test uses this seed, and nothing was tuned on its worlds. */
const SEED = 90_210;
const SLOW_PINGS_PER_CALL = 34;

const worldOf = (locations, tripsPerCorridor) =>
  new TruckWorld({
    seed: SEED,
    origin: { latitude: 41, longitude: -95 },
    locations,
    tripsPerCorridor,
    period: PERIOD,
  });

/** Locations along highways, with about a thousand pings for each. */
export const fleetWorld = (locations) =>
  worldOf(
    Array.from({ length: locations }, (_, index) => `L${index}`),
    53,
  );

/** One location, "yard", with about so many slow pings near it. */
export const yardWorld = (pings) => worldOf(['yard'], Math.ceil(pings / SLOW_PINGS_PER_CALL));

export const FENCE = `query ($location: ID!, $at: Instant, $settings: GeofenceSettings) {
  geofence(location: $location, at: $at, settings: $settings) {
    geometry areaSquareMeters center { latitude longitude } evidence { pings noise }
  }
}`;

/** Asks for the fence of every yard, a hundred to a request. */
export async function askFences(server, yards, fields, args = '') {
  const fences = [];
  for (let start = 0; start < yards.length; start += 100) {
    const aliases = yards
      .slice(start, start + 100)
      .map(({ location }) => `${location}: geofence(location: "${location}" ${args}) { ${fields} }`);
    fences.push(...Object.values(await server.ask(`{ ${aliases.join(' ')} }`)));
  }
  return fences;
}
