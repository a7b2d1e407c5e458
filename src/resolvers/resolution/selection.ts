import { overLimit } from '../../engine/refusal.js';
import { filterOf, type Filter } from '../../engine/resolution/pivot/axes.js';
import { resolveRange } from '../../engine/time/calendar.js';
import { DAY_MS, type Interval } from '../../engine/time/instant.js';
import type { CaseSelection } from '../../schema/resolution/arguments.js';
import type { Context } from '../context.js';
import { rangeMs } from '../terms.js';

/** Each dimension, attribute and filter is a pass over the cases. There are only twelve dimensions. */
const MOST_AXES = 32;

/** Which cases a field is about. */
export function selectionOf(
  args: CaseSelection,
  { view }: Context,
): { zone: string; interval: Interval; filters: Filter[] } {
  const zone = args.timeZone ?? view.settings.timeZone;
  const where = args.where ?? [];
  checkAxisCount('where', where.length);
  return {
    zone,
    interval: resolveRange(args.range, zone),
    filters: where.map((filter) => filterOf(filter, zone)),
  };
}

export function checkAxisCount(argument: string, count: number): void {
  if (count > MOST_AXES) throw overLimit(`${argument}: ${count} entries are given`, MOST_AXES);
}

/** The number of cases is not known before execution, so a pass over them is priced by days, up to a year. */
export const passCost = ({ range }: CaseSelection): number =>
  10 + Math.min(366, Math.ceil(rangeMs(range) / DAY_MS));
