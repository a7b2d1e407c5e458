import Flatbush from 'flatbush';
import { compareText } from '../text-order.js';
import type { Box } from './geojson.js';
import { LOCATION, type Location } from './location.js';
import { DrawnOutline } from './outline.js';
import { Circle, distanceMeters, type Point } from './sphere.js';

/** Neighbours never shrink the search radius below this, or a wrong address could not be corrected. */
const LEAST_SHRUNK_RADIUS_METERS = 500;

/** All that a fence depends on besides settings and shipments. */
export interface Site {
  readonly location: string;
  readonly address: Point;
  readonly radiusMeters: number;
  /** The other locations whose yards could lie within the radius, in order of key. */
  readonly neighbours: readonly { readonly location: string; readonly address: Point }[];
}

const outlines = new WeakMap<object, DrawnOutline>();

/** Every location of an organisation at one mark, searchable by place. Its indexes are made on first use. */
export class Directory {
  private addresses?: BoxIndex;
  private drawings?: BoxIndex;

  constructor(readonly locations: ReadonlyMap<string, Location> = new Map()) {}

  get sizeBytes(): number {
    let bytes = 200;
    for (const [key, location] of this.locations) bytes += 120 + key.length + LOCATION.sizeBytes(location);
    return bytes;
  }

  /** A copy in which some locations have other states. */
  with(changes: Iterable<readonly [string, Location | null]>): Directory {
    const locations = new Map(this.locations);
    for (const [key, location] of changes) {
      if (location) locations.set(key, location);
      else locations.delete(key);
    }
    return new Directory(locations);
  }

  drawnOutline(key: string): DrawnOutline | undefined {
    const drawn = this.locations.get(key)?.drawn;
    if (drawn && !outlines.has(drawn)) outlines.set(drawn, new DrawnOutline(drawn));
    return drawn && outlines.get(drawn);
  }

  siteOf(location: string, searchRadiusMeters: number): Site {
    const { address } = this.locations.get(location)!;
    const within = (meters: number) =>
      this.near(address, meters)
        .filter((key) => key !== location)
        .map((key) => ({ location: key, address: this.locations.get(key)!.address }));
    const least = Math.min(searchRadiusMeters, LEAST_SHRUNK_RADIUS_METERS);
    const close = within(2 * least);
    if (close.length > 0) return { location, address, radiusMeters: least, neighbours: close };
    const radiusMeters = within(2 * searchRadiusMeters).reduce(
      (radius, other) => Math.min(radius, distanceMeters(address, other.address) / 2),
      searchRadiusMeters,
    );
    return { location, address, radiusMeters, neighbours: within(2 * radiusMeters) };
  }

  /** The locations whose addresses are within a distance of a point, in order of key. */
  near(point: Point, meters: number): string[] {
    this.addresses ??= new BoxIndex(
      [...this.locations].map(
        ([
          key,
          {
            address: { latitude, longitude },
          },
        ]) => [key, [longitude, latitude, longitude, latitude]],
      ),
    );
    const circle = new Circle(point, meters);
    return this.addresses.search(circle).filter((key) => {
      const { latitude, longitude } = this.locations.get(key)!.address;
      return circle.contains(latitude, longitude);
    });
  }

  /** The locations whose drawn fences contain a point, in order of key. */
  drawnAround(point: Point): string[] {
    this.drawings ??= new BoxIndex(
      [...this.locations.keys()].flatMap(
        (key) => this.drawnOutline(key)?.parts.map(({ box }): [string, Box] => [key, box]) ?? [],
      ),
    );
    return this.drawings
      .search(new Circle(point, 0))
      .filter((key) => this.drawnOutline(key)!.contains(point.latitude, point.longitude));
  }
}

/** Keys found by their boxes of longitude and latitude, on either side of the antimeridian. */
class BoxIndex {
  private readonly keys: string[];
  private readonly tree?: Flatbush;

  constructor(entries: readonly [string, Box][]) {
    this.keys = entries.map(([key]) => key);
    if (entries.length === 0) return;
    this.tree = new Flatbush(entries.length);
    for (const [, box] of entries) this.tree.add(...box);
    this.tree.finish();
  }

  search({ center: { latitude, longitude }, latitudeReach, longitudeReach }: Circle): string[] {
    const crosses = Math.abs(longitude) + longitudeReach >= 180;
    const found = (crosses ? [longitude, longitude - Math.sign(longitude) * 360] : [longitude]).flatMap(
      (x) =>
        this.tree?.search(
          x - longitudeReach,
          latitude - latitudeReach,
          x + longitudeReach,
          latitude + latitudeReach,
        ) ?? [],
    );
    return [...new Set(found.map((index) => this.keys[index]))].sort(compareText);
  }
}
