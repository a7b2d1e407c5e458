import type { AttributeFilter } from '../../engine/log/attributes.js';
import { all } from '../../engine/maybe-async.js';
import type { Timesheet } from '../../engine/saturation/timesheet.js';
import { compareText } from '../../engine/text-order.js';
import type { Interval } from '../../engine/time/instant.js';
import { overlapped } from '../overlapped.js';
import type { View } from '../view.js';
import { timesheetReader } from './timesheets.js';

export interface Roster {
  /** Every known shopper if left out. */
  readonly shoppers?: readonly string[];
  readonly where?: readonly AttributeFilter[];
  /** Only the shoppers that sort after this one. */
  readonly after?: string;
}

export interface Shopper {
  readonly shopper: string;
  readonly timesheet: Timesheet;
}

/** A timesheet holds a whole history, so only this many are loaded by one statement. */
const RUN = 200;

/** A roster's timesheets for some days, in shopper order, a run at a time, each loaded when it is asked for. */
export async function* shopperRuns(
  view: View,
  roster: Roster,
  days: Interval,
  firstRun: number,
): AsyncGenerator<Shopper[]> {
  const load = runLoader(view, roster, days);
  for await (const keys of keyRuns(view, roster, firstRun)) yield await load(keys);
}

/** The same for a reader that wants them all, so each run is loaded ahead. */
export const everyShopperRun = (view: View, roster: Roster, days: Interval): AsyncGenerator<Shopper[]> =>
  overlapped(keyRuns(view, roster), runLoader(view, roster, days));

async function* keyRuns(
  view: View,
  { shoppers, after }: Roster,
  firstRun?: number,
): AsyncGenerator<string[]> {
  const listed = shoppers?.filter((shopper) => after === undefined || compareText(shopper, after) > 0);
  const runs = listed ? [[...new Set(listed)].sort(compareText)] : view.keyRuns('SHOPPER', after, firstRun);
  for await (const keys of runs) {
    for (let from = 0; from < keys.length; from += RUN) yield keys.slice(from, from + RUN);
  }
}

function runLoader(asked: View, { shoppers, where }: Roster, days: Interval) {
  const view = shoppers ? asked : asked.scanning();
  const read = timesheetReader(view, days);
  return async (keys: string[]): Promise<Shopper[]> => {
    const passing = await view.passing('SHOPPER', keys, where);
    const timesheets = await all(passing.map(read));
    return passing.map((shopper, index) => ({ shopper, timesheet: timesheets[index] }));
  };
}
