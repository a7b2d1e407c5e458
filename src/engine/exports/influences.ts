import { SUBJECTS, type Subject } from '../log/subjects.js';
import { daysAround } from '../saturation/workload.js';
import { LONGEST_OPEN_MS } from '../saturation/spans.js';
import { EARLIEST_MS, LATEST_MS, type Interval } from '../time/instant.js';

/** Events by their own key and time. A void that took effect has its target's. */
export interface EventSelection {
  readonly subjects?: readonly Subject[];
  /** Needs `subjects`. */
  readonly keys?: readonly string[];
  readonly interval?: Interval;
}

/** What can make a report's earlier file out of date. */
export interface Influences {
  /** A new event among these does. */
  readonly certain: readonly EventSelection[];
  /** A new event among these can change only the rows of its own key, and seldom does. */
  readonly possible?: EventSelection;
  /** Where `at` follows the clock: one of these that was dated in the future does, when its time comes. */
  readonly comingDue?: EventSelection;
  /** The orders with no end that may have grown within the report while the clock moved over an interval. */
  readonly growing?: (elapsed: Interval) => EventSelection | undefined;
}

export interface Coverage extends EventSelection {
  readonly at?: number;
  readonly timeZone: string;
}

export function stockInfluences({ keys, at }: Coverage): Influences {
  const stock = { subjects: ['SKU'], keys } as const;
  const interval = { start: EARLIEST_MS, end: (at ?? LATEST_MS) + 1 };
  return { certain: [{ ...stock, interval }], comingDue: at === undefined ? stock : undefined };
}

/** An order dated outside the range can reach into it, or correct an order that was in it. */
export function saturationInfluences({ keys, interval, timeZone }: Coverage): Influences {
  const shoppers = { subjects: ['SHOPPER'], keys } as const;
  return {
    certain: [{ ...shoppers, interval }],
    possible: shoppers,
    growing(elapsed) {
      const days = daysAround(interval!, timeZone);
      const [start, end] = [Math.max(elapsed.start, days.start), Math.min(elapsed.end, days.end)];
      return start <= end ? { ...shoppers, interval: { start: start - LONGEST_OPEN_MS, end } } : undefined;
    },
  };
}

/** A message dated outside the range can belong to a case that began in it. */
export function caseInfluences({ keys, interval }: Coverage): Influences {
  const cases = { subjects: ['CASE'], keys } as const;
  return {
    certain: [{ ...cases, interval }, { subjects: ['CUSTOMER', 'PRODUCT', 'PROBLEM'] }],
    possible: cases,
  };
}

/** A fence depends on its neighbours' addresses and on the pings of any shipment. */
export function geofenceInfluences({ at }: Coverage): Influences {
  const everything = { subjects: ['LOCATION', 'SHIPMENT'] } as const;
  return { certain: [everything], comingDue: at === undefined ? everything : undefined };
}

export const eventInfluences = (scope: Coverage): Influences => ({ certain: [eventsOf(scope)] });

/** The events of an EVENTS report. */
export const eventsOf = ({ subjects, keys, interval }: EventSelection): EventSelection => ({
  subjects: subjects ?? (keys && SUBJECTS),
  keys,
  interval,
});
