import { Period } from '../../engine/saturation/period.js';
import type { Rows } from '../../engine/saturation/rows.js';
import { daysAround } from '../../engine/saturation/workload.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { everyShopperRun } from './shoppers.js';

const ROWS_PER_BATCH = 500;

/** A report's rows by shopper and then by time. */
export async function* saturationRows<Row>(
  view: View,
  rowsOf: Rows<Row>,
  interval: Interval,
  zone: string,
  shoppers?: readonly string[],
): AsyncGenerator<Row[]> {
  const extent = { interval, days: daysAround(interval, zone) };
  const terms = { zone, clockMs: view.clockMs };
  for await (const run of everyShopperRun(view.scanning(), { shoppers }, extent.days)) {
    let batch: Row[] = [];
    for (const { shopper, timesheet } of run) {
      for (const row of rowsOf(shopper, new Period(timesheet, extent, terms))) {
        if (batch.push(row) < ROWS_PER_BATCH) continue;
        yield batch;
        batch = [];
      }
    }
    if (batch.length > 0) yield batch;
  }
}
