import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { Period, type Extent } from '../../engine/saturation/period.js';
import type { Timesheet } from '../../engine/saturation/timesheet.js';
import type { Terms } from '../../engine/saturation/workload.js';
import { dayOf, type LocalDate } from '../../engine/time/calendar.js';
import type { View } from '../view.js';
import { everyShopperRun, shopperRuns, type Roster } from './shoppers.js';
import { timesheetReader } from './timesheets.js';

export interface DayQuestion {
  readonly date: LocalDate;
  /** The organisation's if left out. */
  readonly timeZone?: string;
  readonly role?: string;
}

/** A question with its day and its defaults worked out, once for all its shoppers. */
type Day = Extent & Terms & { readonly date: LocalDate };

/** A day's figures that remember whose they are and where they were read. */
export class ShopperDay extends Period {
  readonly date: LocalDate;
  readonly timeZone: string;

  constructor(
    readonly view: View,
    readonly shopper: string,
    timesheet: Timesheet,
    day: Day,
  ) {
    super(timesheet, day, day);
    this.date = day.date;
    this.timeZone = day.zone;
  }
}

export function shopperDay(view: View, shopper: string, question: DayQuestion): MaybeAsync<ShopperDay> {
  const day = dayAsked(view, question);
  const timesheet = timesheetReader(view, day.days)(shopper);
  return after(timesheet, (loaded) => new ShopperDay(view, shopper, loaded, day));
}

/**
 * The day of each shopper listed, or with no list, of each who has work or a shift that day. `expected` is
 * how many the reader is likely to take, if not all.
 */
export async function* shopperDays(
  view: View,
  question: DayQuestion & Roster,
  expected?: number,
): AsyncGenerator<ShopperDay[]> {
  const day = dayAsked(view, question);
  const runs = expected
    ? shopperRuns(view, question, day.days, expected)
    : everyShopperRun(view, question, day.days);
  for await (const run of runs) {
    const days = run.map(({ shopper, timesheet }) => new ShopperDay(view, shopper, timesheet, day));
    yield question.shoppers ? days : days.filter(({ active }) => active);
  }
}

function dayAsked(view: View, { date, role, timeZone: zone = view.settings.timeZone }: DayQuestion): Day {
  const interval = dayOf(date, zone);
  return { date, interval, days: interval, zone, role, clockMs: view.clockMs };
}
