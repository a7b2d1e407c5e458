import { bucketEnd, clockHourAt, type Granularity } from '../time/buckets.js';
import { localDateAt, type LocalDate } from '../time/calendar.js';
import { MINUTE_MS, type Interval } from '../time/instant.js';
import { clipped, lengthWithin, union, widened, type Cover } from './cover.js';
import { countSpans, hasOpenSpan, overlapsOf, selectSpans } from './selection.js';
import type { Timesheet } from './timesheet.js';
import {
  daysAround,
  ordersIn,
  saturationOf,
  shiftsIn,
  workloadOf,
  type Terms,
  type Workload,
} from './workload.js';

export const AVAILABILITY_SOURCES = ['SHIFTS', 'ACTIVE_HOURS'] as const;
export type AvailabilitySource = (typeof AVAILABILITY_SOURCES)[number];

export interface WorkHour extends Interval {
  /** The number on the local clock. */
  readonly hour: number;
  readonly workedMinutes: number;
  readonly batchedMinutes: number;
  readonly shiftMinutes: number;
  readonly saturation: number;
}

export interface Order {
  readonly order: string;
  readonly start: number;
  readonly end: number | null;
  readonly role: string | null;
}

/** An interval, and the whole local days that it touches. For a day the two are the same. */
export interface Extent {
  readonly interval: Interval;
  readonly days: Interval;
}

/** One shopper's figures for a day or any other interval. Each is worked out only when it is read. */
export class Period {
  private found?: Workload;
  private overlaps?: Cover;

  constructor(
    readonly timesheet: Timesheet,
    private readonly extent: Extent,
    private readonly terms: Terms,
  ) {}

  get workedMinutes(): number {
    return this.lengthOf(this.workload.worked) / MINUTE_MS;
  }

  get batchedMinutes(): number {
    return this.lengthOf(this.batched) / MINUTE_MS;
  }

  get availableMinutes(): number {
    return this.lengthOf(this.workload.available) / MINUTE_MS;
  }

  get availableFrom(): AvailabilitySource {
    return this.workload.shifts.length > 0 ? 'SHIFTS' : 'ACTIVE_HOURS';
  }

  get saturation(): number | null {
    return saturationOf(this.lengthOf(this.workload.worked), this.lengthOf(this.workload.available));
  }

  /** True when an order with no end touches the period, even one that has stopped growing. */
  get provisional(): boolean {
    return hasOpenSpan(this.timesheet.orders, ordersIn(this.extent.interval, this.terms));
  }

  /** True when there is any work or shift. */
  get active(): boolean {
    return this.workload.available.length > 0;
  }

  get orderCount(): number {
    return countSpans(this.timesheet.orders, ordersIn(this.extent.interval, this.terms));
  }

  /** The orders that touch the period, with their own start and end. */
  get orders(): Order[] {
    return selectSpans(this.timesheet.orders, ordersIn(this.extent.interval, this.terms)).map(
      ({ id, start, end, role }) => ({ order: id, start, end: end === Infinity ? null : end, role }),
    );
  }

  /** The shifts that touch the period, with their own start and end. */
  get shifts(): Interval[] {
    return selectSpans(this.timesheet.shifts, shiftsIn(this.extent.interval, this.terms));
  }

  /** The local clock hours with any work or shift. */
  get hours(): WorkHour[] {
    const { worked, shifts } = this.workload;
    const { zone } = this.terms;
    const hours: WorkHour[] = [];
    for (const { start, end } of bucketsTouching(union(worked, shifts), this.extent.interval, 'HOUR', zone)) {
      const workedMs = lengthWithin(worked, start, end);
      hours.push({
        hour: clockHourAt(start, zone),
        start,
        end,
        workedMinutes: workedMs / MINUTE_MS,
        batchedMinutes: lengthWithin(this.batched, start, end) / MINUTE_MS,
        shiftMinutes: lengthWithin(shifts, start, end) / MINUTE_MS,
        saturation: workedMs / (end - start),
      });
    }
    return hours;
  }

  /** The period's part of each local day that has work or a shift. */
  *days(): Generator<[date: LocalDate, day: Period]> {
    const { zone } = this.terms;
    const { worked, shifts, available } = this.workload;
    for (const interval of bucketsTouching(available, this.extent.interval, 'DAY', zone)) {
      const days = daysAround(interval, zone);
      const day = new Period(this.timesheet, { interval, days }, this.terms);
      // No day's figures depend on another's, so they are cut from the period's and not worked out again.
      day.found = {
        worked: clipped(worked, days),
        shifts: clipped(shifts, days),
        available: clipped(available, days),
      };
      day.overlaps = clipped(this.batched, days);
      yield [localDateAt(interval.start, zone), day];
    }
  }

  private get workload(): Workload {
    return (this.found ??= workloadOf(this.timesheet, this.extent.days, this.terms));
  }

  private get batched(): Cover {
    return (this.overlaps ??= overlapsOf(this.timesheet.orders, ordersIn(this.extent.days, this.terms)));
  }

  private lengthOf(cover: Cover): number {
    return lengthWithin(cover, this.extent.interval.start, this.extent.interval.end);
  }
}

/** Each local bucket that the cover touches, clipped to `within`. */
function bucketsTouching(cover: Cover, within: Interval, every: Granularity, zone: string): Interval[] {
  const buckets: Interval[] = [];
  const runs = widened(cover, every, zone);
  for (let index = 0; index < runs.length; index += 2) {
    const last = Math.min(runs[index + 1], within.end);
    for (let start = Math.max(runs[index], within.start), end; start < last; start = end) {
      end = Math.min(bucketEnd(start, every, zone), last);
      buckets.push({ start, end });
    }
  }
  return buckets;
}
