import { bucketEnd, bucketStart } from '../time/buckets.js';
import type { Interval } from '../time/instant.js';
import { union, widened, without, type Cover } from './cover.js';
import { coverOf, type Selection } from './selection.js';
import type { Timesheet } from './timesheet.js';

/** What a question about saturation takes as given. */
export interface Terms {
  readonly zone: string;
  /** Counts only this role's orders, and the shifts of this role or of none. */
  readonly role?: string | null;
  /** Where orders with no end stop. */
  readonly clockMs: number;
}

/** How one shopper spent some whole local days. */
export interface Workload {
  readonly worked: Cover;
  readonly shifts: Cover;
  /** Each day's shifts, or on a day with none, the clock hours with any work. */
  readonly available: Cover;
}

/**
 * Exact to the millisecond, in one pass over the orders and shifts that touch `days`, which must start and
 * end at the start of a local day. Nothing here goes hour by hour, so a span of years costs no more than another.
 */
export function workloadOf(timesheet: Timesheet, days: Interval, terms: Terms): Workload {
  const worked = coverOf(timesheet.orders, ordersIn(days, terms));
  const shifts = coverOf(timesheet.shifts, shiftsIn(days, terms));
  const unscheduled = without(worked, widened(shifts, 'DAY', terms.zone));
  return { worked, shifts, available: union(shifts, widened(unscheduled, 'HOUR', terms.zone)) };
}

/** The local days that an interval touches. Available time is found day by day, and only then clipped. */
export const daysAround = ({ start, end }: Interval, zone: string): Interval =>
  start === end
    ? { start, end }
    : { start: bucketStart(start, 'DAY', zone), end: bucketEnd(end - 1, 'DAY', zone) };

export const ordersIn = (window: Interval, { role, clockMs }: Terms): Selection => ({
  window,
  roles: role == null ? undefined : [role],
  clockMs,
});

export const shiftsIn = (window: Interval, { role, clockMs }: Terms): Selection => ({
  window,
  roles: role == null ? undefined : [role, null],
  clockMs,
});

export const saturationOf = (workedMs: number, availableMs: number): number | null =>
  availableMs === 0 ? null : workedMs / availableMs;
