import { earthRadius } from '@turf/helpers';

export interface Point {
  readonly latitude: number;
  readonly longitude: number;
}

/** Metres east and north in a projection, or GeoJSON's longitude and latitude. */
export type Vertex = [x: number, y: number];

export const RADIANS = Math.PI / 180;

/** Rounding must not decide whether a distance of exactly a limit is within it. */
export const SLACK_METERS = 1e-6;

/** Along the great circle, on a sphere of the Earth's mean radius. */
export function metersBetween(latitude: number, longitude: number, toLatitude: number, toLongitude: number) {
  const north = Math.sin(((toLatitude - latitude) * RADIANS) / 2);
  const east = Math.sin(((toLongitude - longitude) * RADIANS) / 2);
  const haversine =
    north * north + Math.cos(latitude * RADIANS) * Math.cos(toLatitude * RADIANS) * east * east;
  return 2 * earthRadius * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

export const distanceMeters = (a: Point, b: Point): number =>
  metersBetween(a.latitude, a.longitude, b.latitude, b.longitude);

/** The same meridian, from -180 to 180. */
export const wrapLongitude = (degrees: number): number =>
  Math.abs(degrees) <= 180 ? degrees : degrees - 360 * Math.round(degrees / 360);

/** Every point within a distance of a centre, edge included. */
export class Circle {
  /** How far it reaches from the centre, in degrees. Round a pole, that is every longitude. */
  readonly latitudeReach: number;
  readonly longitudeReach: number;

  constructor(
    readonly center: Point,
    readonly radiusMeters: number,
  ) {
    const angle = (radiusMeters + 2 * SLACK_METERS) / earthRadius;
    const sine = Math.sin(angle) / Math.cos(center.latitude * RADIANS);
    this.latitudeReach = angle / RADIANS;
    this.longitudeReach = sine < 1 ? Math.asin(sine) / RADIANS : 180;
  }

  get areaSquareMeters(): number {
    return Math.PI * (2 * earthRadius * Math.sin(this.radiusMeters / earthRadius / 2)) ** 2;
  }

  /** A test of the bounding box alone, with no trigonometry. */
  mayContain(latitude: number, longitude: number): boolean {
    return (
      Math.abs(latitude - this.center.latitude) <= this.latitudeReach &&
      Math.abs(wrapLongitude(longitude - this.center.longitude)) <= this.longitudeReach
    );
  }

  contains(latitude: number, longitude: number): boolean {
    const { center, radiusMeters } = this;
    return (
      this.mayContain(latitude, longitude) &&
      metersBetween(center.latitude, center.longitude, latitude, longitude) <= radiusMeters + SLACK_METERS
    );
  }
}

/**
 * The plane that touches the globe at an origin (the orthographic projection). It has no seam at the
 * antimeridian or the poles, and shortens a distance by 1 part in 80 million a kilometre from the origin.
 * The far side of the globe falls on the same plane, so only points known to be near may be projected.
 */
export class Projection {
  private readonly sine: number;
  private readonly cosine: number;

  constructor(readonly origin: Point) {
    this.sine = Math.sin(origin.latitude * RADIANS);
    this.cosine = Math.cos(origin.latitude * RADIANS);
  }

  project(latitude: number, longitude: number): Vertex {
    const east = (longitude - this.origin.longitude) * RADIANS;
    const parallel = Math.cos(latitude * RADIANS);
    const north = this.cosine * Math.sin(latitude * RADIANS) - this.sine * parallel * Math.cos(east);
    return [earthRadius * parallel * Math.sin(east), earthRadius * north];
  }

  unproject([x, y]: Vertex): Point {
    const up = Math.sqrt(earthRadius ** 2 - x * x - y * y);
    const outward = up * this.cosine - y * this.sine;
    return {
      latitude: Math.atan2(up * this.sine + y * this.cosine, Math.hypot(outward, x)) / RADIANS,
      longitude: wrapLongitude(this.origin.longitude + Math.atan2(x, outward) / RADIANS),
    };
  }
}

/** Positive when `c` lies to the left of the line from `a` to `b`, and zero when it lies on it. */
export const side = (a: Vertex, b: Vertex, c: Vertex): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
