import { circleOf, regionOf, type Fence } from './fence.js';
import type { Region } from './outline.js';
import type { GeofenceSettings } from './settings.js';
import type { ScheduledStop, Track } from './shipment.js';
import { isOutOfOrder, replayStops } from './visits.js';

export const FAILURES = ['MISSED_STOP', 'OUT_OF_ORDER'] as const;
export type Failure = (typeof FAILURES)[number];

/**
 * Replays shipments against fences and against circles, on the same stops and with the same dwell. It keeps
 * totals and a bounded number of examples, so shipments can come in batches of any size.
 */
export class Evaluation {
  shipments = 0;
  stops = 0;
  fencedStops = 0;
  readonly learned: Score;
  readonly circles: readonly Score[];

  constructor(settings: GeofenceSettings, circleMeters: readonly number[], mostExamples: number) {
    this.learned = new Score(null, settings, mostExamples);
    this.circles = circleMeters.map((meters) => new Score(meters, settings, mostExamples));
  }

  /** `fences` has the location of every stop. */
  add(id: string, track: Track, stops: readonly ScheduledStop[], fences: ReadonlyMap<string, Fence>): void {
    this.shipments++;
    this.stops += stops.length;
    this.fencedStops += stops.filter(({ location }) => fences.get(location)!.outline).length;
    for (const score of [this.learned, ...this.circles]) score.add(id, track, stops, fences);
  }
}

/** How one way of detecting visits did: circles of one radius, or with none, the fences. */
export class Score {
  visitedStops = 0;
  outOfOrderShipments = 0;
  private stops = 0;
  private placedStops = 0;
  private totalArea = 0;
  private readonly examples = {
    ANY: [] as string[],
    MISSED_STOP: [] as string[],
    OUT_OF_ORDER: [] as string[],
  };

  constructor(
    readonly circleMeters: number | null,
    private readonly settings: GeofenceSettings,
    private readonly mostExamples: number,
  ) {}

  get stopRecall(): number | null {
    return this.stops > 0 ? this.visitedStops / this.stops : null;
  }

  /** Over the stops whose location is known. */
  get meanAreaSquareMeters(): number | null {
    return this.placedStops > 0 ? this.totalArea / this.placedStops : null;
  }

  /** The first shipments added that failed in one way, or in either. */
  failing(first: number, failure?: Failure | null): string[] {
    return this.examples[failure ?? 'ANY'].slice(0, first);
  }

  add(id: string, track: Track, stops: readonly ScheduledStop[], fences: ReadonlyMap<string, Fence>): void {
    const regions = new Map<string, Region | null>();
    for (const { location } of stops) {
      const region = this.regionFor(fences.get(location)!);
      regions.set(location, region);
      if (region) this.placedStops++;
      this.totalArea += region?.areaSquareMeters ?? 0;
    }
    const replayed = replayStops(
      track,
      stops,
      (location) => regions.get(location)!,
      this.settings.minDwellSeconds,
    );
    const visited = replayed.filter(({ visit }) => visit).length;
    const [missed, outOfOrder] = [visited < stops.length, isOutOfOrder(replayed)];
    this.stops += stops.length;
    this.visitedStops += visited;
    this.outOfOrderShipments += Number(outOfOrder);
    if (missed) this.note('MISSED_STOP', id);
    if (outOfOrder) this.note('OUT_OF_ORDER', id);
    if (missed || outOfOrder) this.note('ANY', id);
  }

  private regionFor(fence: Fence): Region | null {
    const { circleMeters, settings } = this;
    return circleMeters === null
      ? regionOf(fence, settings.fallbackRadiusMeters)
      : circleOf(fence, circleMeters);
  }

  private note(failure: Failure | 'ANY', id: string): void {
    if (this.examples[failure].length < this.mostExamples) this.examples[failure].push(id);
  }
}
