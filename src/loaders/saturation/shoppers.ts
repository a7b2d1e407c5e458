import { passesFilters, type AttributeFilter } from '../../engine/log/attributes.js';
import { all } from '../../engine/maybe-async.js';
import { TIMESHEET, type Timesheet } from '../../engine/saturation/timesheet.js';
import { compareText } from '../../engine/text-order.js';
import type { View } from '../view.js';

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

/** A roster's timesheets in shopper order, a run at a time. Nothing is loaded before it is asked for. */
export async function* shopperRuns(view: View, roster: Roster, firstRun?: number): AsyncGenerator<Shopper[]> {
  for await (const keys of keyRuns(view, roster, firstRun)) yield await load(view, keys, roster);
}

/** The same, for a reader that wants them all: the database reads each run while the one before is in use. */
export async function* everyShopperRun(view: View, roster: Roster): AsyncGenerator<Shopper[]> {
  let previous: Promise<Shopper[]> | undefined;
  for await (const keys of keyRuns(view, roster)) {
    const loading = load(view, keys, roster);
    // A failure surfaces when the run's turn comes. Until then it must not count as unhandled.
    loading.catch(() => {});
    if (previous) yield await previous;
    previous = loading;
  }
  if (previous) yield await previous;
}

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

async function load(present: View, keys: string[], { shoppers, where }: Roster): Promise<Shopper[]> {
  const view = shoppers ? present : present.scanning();
  const attributes = where?.length && (await all(keys.map((key) => view.attributes('SHOPPER', key))));
  const passing = attributes ? keys.filter((_, index) => passesFilters(attributes[index], where)) : keys;
  const timesheets = await all(passing.map((shopper) => view.state(TIMESHEET, shopper)));
  return passing.map((shopper, index) => ({ shopper, timesheet: timesheets[index] }));
}
