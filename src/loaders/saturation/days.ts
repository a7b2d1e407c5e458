import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { Period } from '../../engine/saturation/period.js';
import { TIMESHEET, type Timesheet } from '../../engine/saturation/timesheet.js';
import { dayOf, type LocalDate } from '../../engine/time/calendar.js';
import type { View } from '../view.js';
import { everyShopperRun, shopperRuns, type Roster, type Shopper } from './shoppers.js';

export interface DayQuestion {
  readonly date: LocalDate;
  /** The organisation's if left out. */
  readonly timeZone?: string;
  readonly role?: string;
}

/** A day's figures that remember whose they are and where they were read. */
export class ShopperDay extends Period {
  readonly date: LocalDate;
  readonly timeZone: string;

  constructor(
    readonly view: View,
    readonly shopper: string,
    timesheet: Timesheet,
    { date, role, timeZone = view.settings.timeZone }: DayQuestion,
  ) {
    const day = dayOf(date, timeZone);
    super(timesheet, { interval: day, days: day }, { zone: timeZone, role, clockMs: view.clockMs });
    this.date = date;
    this.timeZone = timeZone;
  }
}

export const shopperDay = (view: View, shopper: string, question: DayQuestion): MaybeAsync<ShopperDay> =>
  after(view.state(TIMESHEET, shopper), (timesheet) => new ShopperDay(view, shopper, timesheet, question));

/**
 * The day of each shopper listed, or with no list, of each who has work or a shift that day. `expected` is
 * how many the reader is likely to take, if not all.
 */
export async function* shopperDays(
  view: View,
  question: DayQuestion & Roster,
  expected?: number,
): AsyncGenerator<ShopperDay[]> {
  const dayFor = ({ shopper, timesheet }: Shopper) => new ShopperDay(view, shopper, timesheet, question);
  for await (const run of expected
    ? shopperRuns(view, question, expected)
    : everyShopperRun(view, question)) {
    yield run.map(dayFor).filter((day) => question.shoppers || day.active);
  }
}
