import { Projection, type Point, type Vertex } from '../../engine/geofence/sphere.js';
import type { EventInput } from '../../engine/log/event-input.js';
import { Random } from '../../engine/random.js';
import { HOUR_MS, MINUTE_MS, SECOND_MS, type Interval } from '../../engine/time/instant.js';
import { layCorridor, type Corridor, type Junction, type Yard } from './corridor.js';
import { Truck, type Ping } from './truck.js';

export interface WorldOptions {
  readonly seed: number;
  readonly origin: Point;
  readonly locations: readonly string[];
  /** On each highway, which has up to ten locations. */
  readonly tripsPerCorridor: number;
  /** When trips set out. */
  readonly period: Interval;
  /** The share of drivers who truly take two stops out of turn. */
  readonly disobedience?: number;
  /** Put before each shipment's number. */
  readonly prefix?: string;
}

export interface Trip {
  readonly shipment: string;
  /** Locations, as scheduled. */
  readonly stops: readonly string[];
  readonly pings: readonly Ping[];
}

const YARDS_PER_CORRIDOR = 10;
const CORRIDORS_PER_ROW = 16;

/**
 * Trucks that serve known yards along highways, from a seed. It has what defeats a circle round an address
 * and what tempts a learner: wrong addresses, close neighbours, passing traffic, jams, traffic lights, GPS
 * noise, and on each highway a truck parked overnight beside an address.
 */
export class TruckWorld {
  readonly corridors: Corridor[] = [];
  readonly yards: Yard[];

  constructor(private readonly options: WorldOptions) {
    const random = new Random(options.seed);
    const map = new Projection(options.origin);
    for (let index = 0; index * YARDS_PER_CORRIDOR < options.locations.length; index++) {
      const origin = map.unproject([
        Math.floor(index / CORRIDORS_PER_ROW) * 60_000,
        (index % CORRIDORS_PER_ROW) * 8000,
      ]);
      const locations = options.locations.slice(index * YARDS_PER_CORRIDOR, (index + 1) * YARDS_PER_CORRIDOR);
      this.corridors.push(layCorridor(random, origin, locations));
    }
    this.yards = this.corridors.flatMap(({ junctions }) => junctions.flatMap(({ yards }) => yards));
  }

  /** The same trips each time, in the order in which they set out. */
  *trips(): Generator<Trip> {
    const { seed, tripsPerCorridor, period, disobedience = 0, prefix = 'trip-' } = this.options;
    const random = new Random(~seed);
    const count = tripsPerCorridor * this.corridors.length;
    for (let index = 0; index < count; index++) {
      const corridor = this.corridors[index % this.corridors.length];
      const startMs = period.start + Math.floor((index / count) * (period.end - period.start));
      const schedule = planTrip(random, corridor);
      const route = [...schedule];
      if (random.chance(disobedience)) route.push(route.shift()!);
      yield {
        shipment: prefix + String(index + 1).padStart(String(count).length, '0'),
        stops: schedule.flatMap(({ yards }) => yards.map(({ location }) => location)),
        pings: driveTrip(random, corridor, route, startMs, index < this.corridors.length),
      };
    }
  }

  /** The addresses, then each trip. Instants are in milliseconds. */
  *events(): Generator<EventInput> {
    for (const { location, address } of this.yards)
      yield { id: `address/${location}`, location: { location, ...address } };
    for (const trip of this.trips()) yield* eventsOfTrip(trip);
  }
}

export function* eventsOfTrip({ shipment, stops, pings }: Trip): Generator<EventInput> {
  for (const [index, location] of stops.entries()) {
    yield { id: `${shipment}/stop/${index + 1}`, stop: { shipment, location, sequence: index + 1 } };
  }
  for (const [index, ping] of pings.entries())
    yield { id: `${shipment}/${index}`, ping: { shipment, ...ping } };
}

/** Up to three junctions, one of which may be left for the way back, each with the yards to visit there. */
function planTrip(random: Random, { junctions }: Corridor): Junction[] {
  const picked = new Set([random.pick(junctions), random.pick(junctions), random.pick(junctions)]);
  const plan = junctions.filter((junction) => picked.has(junction));
  if (random.chance(0.5)) plan.reverse();
  if (random.chance(0.3)) plan.push(plan.shift()!);
  return plan.map((junction) =>
    junction.inseparable || random.chance(0.4)
      ? junction
      : { ...junction, yards: [random.pick(junction.yards)] },
  );
}

function driveTrip(
  random: Random,
  corridor: Corridor,
  route: Junction[],
  startMs: number,
  sleeps: boolean,
): Ping[] {
  const heading =
    route.length > 1 ? Math.sign(route[1].alongMeters - route[0].alongMeters) : random.pick([-1, 1]);
  let alongMeters = route[0].alongMeters - heading * random.between(1500, 6000);
  const truck = new Truck(random, corridor.projection, [alongMeters, 0], startMs);
  const followHighway = (toMeters: number) => {
    const passed = corridor.junctions
      .map((junction) => junction.alongMeters)
      .filter((meters) => meters !== alongMeters && (meters - alongMeters) * (meters - toMeters) <= 0);
    for (const meters of toMeters < alongMeters ? passed.reverse() : passed) {
      truck.drive([meters, 0], random.chance(0.05) ? random.between(15, 30) : random.between(60, 90));
      if (random.chance(0.5)) truck.wait(random.between(15, 100) * SECOND_MS);
    }
    truck.drive([(alongMeters = toMeters), 0], 80);
  };

  for (const junction of route) {
    followHighway(junction.alongMeters);
    if (sleeps && junction === route[0]) {
      const { address } = junction.yards[0];
      const [x, y] = corridor.projection.project(address.latitude, address.longitude);
      truck.drive([x + 120, y], 20);
      truck.wait(9 * HOUR_MS);
    }
    for (const { place } of junction.yards) {
      const dock: Vertex = [place[0] + random.between(-40, 40), place[1] + random.between(-25, 25)];
      truck.drive(dock, 25);
      truck.wait((4 + random.exponential(14)) * MINUTE_MS);
    }
    truck.drive([alongMeters, 0], 25);
  }
  followHighway(alongMeters + heading * 1500);
  return truck.pings;
}
