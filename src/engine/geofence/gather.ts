import { countUpTo } from '../bisect.js';
import { DAWN_MS, DUSK_MS } from '../log/windows.js';
import { DAY_MS, HOUR_MS, type Interval } from '../time/instant.js';
import { grown, nthGreatest } from './columns.js';
import type { Site } from './directory.js';
import type { GeofenceSettings } from './settings.js';
import { stopsAt, type Shipment, type Track } from './shipment.js';
import { Circle, metersBetween, Projection } from './sphere.js';

/** A fence is learned from no more than this many pings, the latest. */
export const MOST_PINGS = 1_000_000;

const LARGE_PINGS = 65_536;

/** In a schedule, the site's own location. Its neighbours are their indices in the site. */
export const OWN_STOP = -1;

/** The pings that a fence is learned from, in the projection about its address, shipment after shipment. */
export interface SitePings {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  readonly times: Float64Array;
  /** Shipments are numbered in the order in which they were added. */
  readonly shipments: Int32Array;
  /** For each shipment that also stops at a neighbour, its stops at the site and its neighbours, in sequence. */
  readonly schedules: ReadonlyMap<number, readonly number[]>;
}

/**
 * Picks the slow pings near an address out of shipments, which come one at a time so that they need not all
 * be in memory. Nothing after `atMs` counts, not even for the speed of the ping before it. The same
 * shipments in the same order give the same pings in the same order.
 */
export class Gatherer {
  private xs = new Float64Array(256);
  private ys = new Float64Array(256);
  private times = new Float64Array(256);
  private shipments = new Int32Array(256);
  private count = 0;
  private added = 0;
  private latestMs = -Infinity;
  private readonly schedules = new Map<number, number[]>();
  private readonly places: Map<string, number>;
  private readonly circle: Circle;
  private readonly projection: Projection;
  private readonly alike = { start: DAWN_MS, end: DUSK_MS };

  constructor(
    private readonly site: Site,
    private readonly settings: GeofenceSettings,
    private readonly atMs: number,
    private readonly mostPings = MOST_PINGS,
  ) {
    this.circle = new Circle(site.address, site.radiusMeters);
    this.projection = new Projection(site.address);
    this.places = new Map(site.neighbours.map(({ location }, index) => [location, index]));
    this.places.set(site.location, OWN_STOP);
  }

  /** The instants that, in place of `atMs`, would have gathered the same pings. */
  get holds(): Interval {
    return this.alike;
  }

  /** Ignores a shipment that has no stop at the site. */
  add(shipment: Shipment): void {
    if (!stopsAt(shipment, this.site.location)) return;
    const { times, latitudes, longitudes } = shipment;
    const known = countUpTo(times, this.atMs);
    const metersPerMs = (this.settings.maxSpeedKmh * 1000) / HOUR_MS;
    // Step i ends at ping i. The one out of a ping is kept, as it is the one into the next.
    let [step, stepIsSlow, lastNear] = [-1, true, -1];
    for (let ping = 0; ping < times.length; ping++) {
      if (!this.circle.contains(latitudes[ping], longitudes[ping])) continue;
      if (ping >= known) {
        this.narrow(times[ping]);
        break;
      }
      const arrivedSlowly: boolean =
        step === ping ? stepIsSlow : ping === 0 || isSlow(shipment, ping, metersPerMs);
      step = ping + 1;
      stepIsSlow = step === known || isSlow(shipment, step, metersPerMs);
      if (arrivedSlowly && stepIsSlow) this.keep(times[ping], latitudes[ping], longitudes[ping]);
      lastNear = ping;
    }
    if (lastNear >= 0) {
      this.latestMs = Math.max(this.latestMs, times[lastNear]);
      this.narrow(times[lastNear]);
      this.narrow(times[lastNear + 1] ?? Infinity);
      if (this.places.size > 1) this.noteSchedule(shipment);
    }
    this.added++;
  }

  finish(): SitePings {
    this.prune();
    return {
      xs: this.xs.subarray(0, this.count),
      ys: this.ys.subarray(0, this.count),
      times: this.times.subarray(0, this.count),
      shipments: this.shipments.subarray(0, this.count),
      schedules: this.schedules,
    };
  }

  private noteSchedule({ stops }: Shipment): void {
    const schedule = stops.flatMap(({ location }) => this.places.get(location) ?? []);
    if (schedule.some((place) => place !== OWN_STOP)) this.schedules.set(this.added, schedule);
  }

  private narrow(timeMs: number): void {
    if (timeMs <= this.atMs) this.alike.start = Math.max(this.alike.start, timeMs);
    else this.alike.end = Math.min(this.alike.end, timeMs);
  }

  private keep(timeMs: number, latitude: number, longitude: number): void {
    if (this.count === this.xs.length) this.makeRoom();
    const vertex = this.projection.project(latitude, longitude);
    this.xs[this.count] = vertex[0];
    this.ys[this.count] = vertex[1];
    this.times[this.count] = timeMs;
    this.shipments[this.count++] = this.added;
  }

  private makeRoom(): void {
    if (this.count >= 2 * this.mostPings) return this.prune();
    // Large columns take their full size at once, as each doubling would leave as much again in garbage.
    const length = this.count < LARGE_PINGS ? 2 * this.count : 2 * this.mostPings;
    this.xs = grown(this.xs, length);
    this.ys = grown(this.ys, length);
    this.times = grown(this.times, length);
    this.shipments = grown(this.shipments, length);
  }

  /** Drops what is older than the lookback or beyond the cap. At the cap's own instant, the first added stay. */
  private prune(): void {
    const { xs, ys, times, shipments, count, mostPings } = this;
    const earliestMs = this.latestMs - this.settings.lookbackDays * DAY_MS;
    const cap =
      count > mostPings ? nthGreatest(times.subarray(0, count), mostPings) : { value: -Infinity, equals: 0 };
    let kept = 0;
    for (let ping = 0; ping < count; ping++) {
      const timeMs = times[ping];
      if (timeMs < earliestMs || timeMs < cap.value || (timeMs === cap.value && cap.equals-- <= 0)) continue;
      xs[kept] = xs[ping];
      ys[kept] = ys[ping];
      times[kept] = timeMs;
      shipments[kept++] = shipments[ping];
    }
    this.count = kept;
  }
}

/** Two pings of one instant are slow only when they are at one spot. */
function isSlow({ times, latitudes, longitudes }: Track, to: number, metersPerMs: number): boolean {
  const meters = metersBetween(latitudes[to - 1], longitudes[to - 1], latitudes[to], longitudes[to]);
  return meters <= metersPerMs * (times[to] - times[to - 1]);
}
