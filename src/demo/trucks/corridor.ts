import { Projection, type Point, type Vertex } from '../../engine/geofence/sphere.js';
import type { Random } from '../../engine/random.js';

/** A location as it truly is, beside the address that the business has for it. */
export interface Yard {
  readonly location: string;
  readonly center: Point;
  readonly address: Point;
  /** Metres along the highway, and away from it. */
  readonly place: Vertex;
}

/** A junction with traffic lights, and the one or two yards on its side road. */
export interface Junction {
  readonly alongMeters: number;
  readonly yards: readonly Yard[];
  /** True when no truck visits one of the two yards without the other. */
  readonly inseparable: boolean;
}

/** A straight highway that runs east from the projection's origin. */
export interface Corridor {
  readonly projection: Projection;
  readonly junctions: readonly Junction[];
}

/** Yards lie 150 to 450 m from the highway, neighbours 300 to 600 m apart, and addresses up to 400 m off. */
export function layCorridor(random: Random, origin: Point, locations: readonly string[]): Corridor {
  const projection = new Projection(origin);
  const yardAt = (location: string, place: Vertex): Yard => ({
    location,
    place,
    center: projection.unproject(place),
    address: projection.unproject(moved(place, random.between(0, 400), random.between(0, 2 * Math.PI))),
  });
  const junctions: Junction[] = [];
  for (let next = 0, alongMeters = 0; next < locations.length;) {
    alongMeters += random.between(2500, 5000);
    const side = random.pick([-1, 1]);
    const first: Vertex = [alongMeters + random.between(-150, 150), side * random.between(150, 450)];
    const yards = [yardAt(locations[next++], first)];
    if (next < locations.length && random.chance(0.4)) {
      yards.push(
        yardAt(locations[next++], moved(first, random.between(300, 600), side * random.between(0, Math.PI))),
      );
    }
    junctions.push({ alongMeters, yards, inseparable: yards.length > 1 && random.chance(0.4) });
  }
  return { projection, junctions };
}

const moved = ([x, y]: Vertex, meters: number, angle: number): Vertex => [
  x + meters * Math.cos(angle),
  y + meters * Math.sin(angle),
];
