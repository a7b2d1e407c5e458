import { badInput, shown } from '../refusal.js';

interface Setting {
  readonly standard: number;
  readonly most: number;
  readonly whole: boolean;
  readonly description: string;
}

const measure = (standard: number, most: number, description: string): Setting => ({
  standard,
  most,
  whole: false,
  description,
});
const count = (standard: number, most: number, description: string): Setting => ({
  ...measure(standard, most, description),
  whole: true,
});

/** Every setting, with its default and its greatest value. The GraphQL input follows from this. */
export const SETTINGS = {
  searchRadiusMeters: measure(1000, 20_000, 'How far from the address pings are learned from.'),
  epsMeters: measure(50, 5000, 'Pings this far apart, or less, are neighbours.'),
  minPoints: count(5, 10_000, 'The neighbours that make a ping a core ping, itself included.'),
  minPings: count(20, 1_000_000, 'The fewest pings to learn from.'),
  minShipments: count(3, 1_000_000, 'The fewest shipments behind a fence, and behind each cluster in it.'),
  clusterJoinMeters: measure(200, 40_000, 'Clusters centred this near the chosen one join the fence.'),
  bufferMeters: measure(50, 5000, 'How far the fence reaches beyond its pings.'),
  maxSpeedKmh: measure(5, 1_000_000, 'Pings moving faster than this are not learned from.'),
  lookbackDays: count(365, 36_500, 'The days learned from, ending at the latest ping near the address.'),
  fallbackRadiusMeters: measure(500, 100_000, 'Radius of the circle that detects visits with no fence.'),
  minDwellSeconds: count(120, 604_800, 'The shortest stay that is a visit.'),
};

export type GeofenceSettings = { readonly [Name in keyof typeof SETTINGS]: number };

/** Settings as a caller gives them: null is the same as left out. */
export type GivenSettings = { readonly [Name in keyof GeofenceSettings]?: number | null };

const NAMES = Object.keys(SETTINGS) as (keyof GeofenceSettings)[];
const LEAST_MEASURE = 0.001;

export const DEFAULT_SETTINGS = Object.fromEntries(
  NAMES.map((name) => [name, SETTINGS[name].standard]),
) as GeofenceSettings;

/** The settings that were given, once checked. `argument` is what a refusal calls them. */
export function checkGeofenceSettings(
  given: GivenSettings | null | undefined,
  argument = 'settings',
): Partial<GeofenceSettings> {
  const names = NAMES.filter((name) => given?.[name] != null);
  return Object.fromEntries(
    names.map((name) => [name, checkSetting(name, given![name]!, `${argument}.${name}`)]),
  );
}

/** Refuses a value that the named setting cannot have. */
export function checkSetting(name: keyof GeofenceSettings, value: number, argument: string): number {
  const { whole, most } = SETTINGS[name];
  const least = whole ? 1 : LEAST_MEASURE;
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  throw badInput(
    `${argument}: ${shown(value)} is not a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`,
  );
}

const standing = new WeakMap<object, GeofenceSettings>();

/** A query's settings over the organisation's, over the defaults. With none given, always the same object. */
export function settingsInEffect(
  organisation: Partial<GeofenceSettings>,
  given?: GivenSettings | null,
): GeofenceSettings {
  let settings = standing.get(organisation);
  if (!settings) standing.set(organisation, (settings = { ...DEFAULT_SETTINGS, ...organisation }));
  return given ? { ...settings, ...checkGeofenceSettings(given) } : settings;
}
