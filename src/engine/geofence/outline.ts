import { earthRadius } from '@turf/helpers';
import { polygonCentroid, polygonContains } from 'd3-polygon';
import { liesOnEdge, polygonHolds } from './drawn-fence.js';
import { boxOf, geometryOfRing, polygonsOf, signedArea, type Box, type Geometry } from './geojson.js';
import { Circle, Projection, RADIANS, wrapLongitude, type Point, type Vertex } from './sphere.js';

/** What detects a visit: a fence's outline, or a circle. */
export interface Region {
  readonly areaSquareMeters: number;
  contains(latitude: number, longitude: number): boolean;
}

export interface Outline extends Region {
  readonly geometry: Geometry;
  /** The centroid. */
  readonly center: Point;
}

/** A learned fence: a convex ring in the projection about its address. */
export class LearnedOutline implements Outline {
  readonly areaSquareMeters: number;
  readonly center: Point;
  private readonly projection: Projection;
  private readonly bounds: Circle;
  private madeGeometry?: Geometry;

  constructor(
    address: Point,
    private readonly ring: Vertex[],
  ) {
    const centroid = polygonCentroid(ring);
    const reach = ring.reduce(
      (most, [x, y]) => Math.max(most, (x - centroid[0]) ** 2 + (y - centroid[1]) ** 2),
      0,
    );
    this.projection = new Projection(address);
    this.areaSquareMeters = signedArea(ring);
    this.center = this.projection.unproject(centroid);
    this.bounds = new Circle(this.center, Math.sqrt(reach) * 1.001);
  }

  get geometry(): Geometry {
    return (this.madeGeometry ??= geometryOfRing(
      this.ring.map((vertex) => this.projection.unproject(vertex)),
    ));
  }

  contains(latitude: number, longitude: number): boolean {
    return (
      this.bounds.mayContain(latitude, longitude) &&
      polygonContains(this.ring, this.projection.project(latitude, longitude))
    );
  }
}

/** A drawn fence, of any size. Its edges are inside it. */
export class DrawnOutline implements Outline {
  readonly areaSquareMeters: number;
  readonly center: Point;
  readonly parts: readonly { rings: Vertex[][]; box: Box }[];

  constructor(readonly geometry: Geometry) {
    this.parts = polygonsOf(geometry).map((rings) => ({ rings, box: boxOf(rings[0]) }));
    // Longitude against the sine of latitude is an equal-area map. Holes run clockwise and so subtract.
    const [originX, originY] = this.parts[0].rings[0][0];
    const originSine = Math.sin(originY * RADIANS);
    let [area, east, north] = [0, 0, 0];
    for (const { rings, box } of this.parts) {
      const shift = wrapLongitude(box[0] - originX) - box[0];
      for (const ring of rings) {
        const flat = ring.map(([x, y]): Vertex => [x + shift, Math.sin(y * RADIANS) - originSine]);
        const [ringArea, [x, y]] = [signedArea(flat), polygonCentroid(flat)];
        if (ringArea !== 0)
          [area, east, north] = [area + ringArea, east + ringArea * x, north + ringArea * y];
      }
    }
    this.areaSquareMeters = area * RADIANS * earthRadius ** 2;
    this.center = {
      latitude: Math.asin(originSine + (north / area || 0)) / RADIANS,
      longitude: wrapLongitude(originX + (east / area || 0)),
    };
  }

  contains(latitude: number, longitude: number): boolean {
    return (
      this.covers([longitude, latitude]) ||
      (Math.abs(longitude) === 180 && this.covers([-longitude, latitude]))
    );
  }

  private covers(vertex: Vertex): boolean {
    const [x, y] = vertex;
    const onRing = (ring: Vertex[]) =>
      ring.some((to, index) => index > 0 && liesOnEdge(ring[index - 1], to, vertex));
    return this.parts.some(
      ({ rings, box }) =>
        x >= box[0] &&
        y >= box[1] &&
        x <= box[2] &&
        y <= box[3] &&
        (polygonHolds(rings, vertex) || rings.some(onRing)),
    );
  }
}
