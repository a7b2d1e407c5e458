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

/** The first days of a list: of each shopper named, or with none named, of each with work or a shift that day. */
export async function firstShopperDays(
  view: View,
  question: DayQuestion & Roster,
  limit: number,
): Promise<ShopperDay[]> {
  const day = dayAsked(view, question);
  const days: ShopperDay[] = [];
  // Some shoppers have the day off, so the first read of keys takes more than a page.
  for await (const run of shopperRuns(view, question, day.days, 2 * limit)) {
    for (const { shopper, timesheet } of run) {
      const each = new ShopperDay(view, shopper, timesheet, day);
      if (isListed(each, question) && days.push(each) === limit) return days;
    }
  }
  return days;
}

/** The length of the whole of that list. */
export async function countShopperDays(view: View, question: DayQuestion & Roster): Promise<number> {
  const day = dayAsked(view, question);
  let count = 0;
  for await (const run of everyShopperRun(view, { ...question, after: undefined }, day.days)) {
    for (const { timesheet } of run) if (isListed(new Period(timesheet, day, day), question)) count++;
  }
  return count;
}

const isListed = (day: Period, { shoppers }: Roster) => shoppers !== undefined || day.active;

function dayAsked(view: View, { date, role, timeZone: zone = view.settings.timeZone }: DayQuestion): Day {
  const interval = dayOf(date, zone);
  return { date, interval, days: interval, zone, role, clockMs: view.clockMs };
}
