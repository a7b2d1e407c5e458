import { Projection, type Point, type Vertex } from '../engine/geofence/sphere.js';
import type { EventInput } from '../engine/log/event-input.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../engine/time/instant.js';
import type { DemoEvent, DemoSource } from './source.js';
import { eventsOfTrip, TruckWorld } from './trucks/world.js';

const DAYS = 30;

/** Always the same map: one with neighbours close enough to confuse circles, which not every map has. */
const WORLD_SEED = 7;

/** Open country in the Po valley. */
const ORIGIN = { latitude: 45.08, longitude: 10.2 };

const NAMES: Record<string, string> = {
  'cross-dock': 'Cross-dock',
  'dye-works': 'Dye works',
  'knitting-mill': 'Knitting mill',
  outlet: 'Outlet village',
  'returns-centre': 'Returns centre',
  'rail-terminal': 'Rail terminal',
  tannery: 'Tannery',
  'parcel-hub': 'Parcel hub',
  laundry: 'Laundry',
  packaging: 'Packaging plant',
  'weaving-mill': 'Weaving mill',
  'cutting-room': 'Cutting room',
  'button-factory': 'Button factory',
  'bonded-store': 'Bonded store',
  'shoe-factory': 'Shoe factory',
  'print-shop': 'Print shop',
};
const DRAWN = 'rail-terminal';

/** The retailer's trucks call on suppliers whose addresses are wrong. Some trucks upload their pings late. */
export const geofenceDemo: DemoSource = function* (random, nowMs) {
  const start = nowMs - DAYS * DAY_MS;
  const world = new TruckWorld({
    seed: WORLD_SEED,
    origin: ORIGIN,
    locations: Object.keys(NAMES),
    tripsPerCorridor: 70,
    period: { start: start + HOUR_MS, end: nowMs },
    disobedience: 0.03,
  });
  const address = (location: string, place: Point, name: string, fence?: object): DemoEvent => ({
    input: { id: `address/${location}`, location: { location, ...place, name, fence } },
    arrivedMs: start,
  });
  for (const yard of world.yards) {
    yield address(
      yard.location,
      yard.address,
      NAMES[yard.location],
      yard.location === DRAWN ? plotAround(yard.center) : undefined,
    );
  }
  yield address('new-store', new Projection(ORIGIN).unproject([9000, 4000]), 'New store');

  for (const trip of world.trips()) {
    const lateMs = random.chance(0.1) ? random.between(1, 6) * HOUR_MS : 0;
    const arrival = ({ ping }: EventInput) =>
      ping ? (ping.at as number) + lateMs + random.integer(200, 4000) : trip.pings[0].at - 30 * MINUTE_MS;
    for (const input of eventsOfTrip(trip)) yield { input, arrivedMs: arrival(input) };
  }
};

/** An L-shaped plot, as a person might draw it. */
function plotAround(center: Point) {
  const corners: Vertex[] = [
    [-110, -80],
    [110, -80],
    [110, 140],
    [30, 140],
    [30, 80],
    [-110, 80],
    [-110, -80],
  ];
  const ring = corners.map((corner) => new Projection(center).unproject(corner));
  return { type: 'Polygon', coordinates: [ring.map(({ latitude, longitude }) => [longitude, latitude])] };
}
