import type { Point, Projection, Vertex } from '../../engine/geofence/sphere.js';
import type { Random } from '../../engine/random.js';
import { HOUR_MS, SECOND_MS } from '../../engine/time/instant.js';

export interface Ping extends Point {
  readonly at: number;
}

const GPS_ERROR_METERS = 8;
const GPS_JUMP_METERS = 120;

/** Drives and waits as it is told, and pings about twice a minute with a GPS that errs and sometimes jumps. */
export class Truck {
  readonly pings: Ping[] = [];
  private nextPingMs: number;

  constructor(
    private readonly random: Random,
    private readonly projection: Projection,
    private place: Vertex,
    private nowMs: number,
  ) {
    this.nextPingMs = nowMs;
  }

  drive(to: Vertex, kmh: number): void {
    this.move(to, (Math.hypot(to[0] - this.place[0], to[1] - this.place[1]) / 1000 / kmh) * HOUR_MS);
  }

  wait(durationMs: number): void {
    this.move(this.place, durationMs);
  }

  private move(to: Vertex, durationMs: number): void {
    const { random, place } = this;
    while (this.nextPingMs < this.nowMs + durationMs) {
      const done = (this.nextPingMs - this.nowMs) / durationMs;
      const error = random.chance(0.01) ? GPS_JUMP_METERS : GPS_ERROR_METERS;
      const seen = (axis: 0 | 1) => random.normal(place[axis] + (to[axis] - place[axis]) * done, error);
      const { latitude, longitude } = this.projection.unproject([seen(0), seen(1)]);
      this.pings.push({
        at: this.nextPingMs,
        latitude: toSixPlaces(latitude),
        longitude: toSixPlaces(longitude),
      });
      this.nextPingMs += random.integer(25, 35) * SECOND_MS;
    }
    this.nowMs += durationMs;
    this.place = to;
  }
}

const toSixPlaces = (degrees: number) => Math.round(degrees * 1e6) / 1e6;
