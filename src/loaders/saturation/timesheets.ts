import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { TIMESHEET, type Timesheet } from '../../engine/saturation/timesheet.js';
import { timesheetAt, WORK_LOG } from '../../engine/saturation/work-log.js';
import type { Interval } from '../../engine/time/instant.js';
import { View } from '../view.js';

/** Within this many events of the log's head, few shoppers have a snapshot that is newer than the mark. */
export const RECENT_EVENTS = 2000;

/**
 * Gives shoppers' timesheets at the view's mark, right at least within `days`. A recent mark reads the
 * timesheets themselves. An older one would have to replay them, so it reads the work logs as they are now.
 */
export function timesheetReader(view: View, days: Interval): (shopper: string) => MaybeAsync<Timesheet> {
  const { mirror, position } = view;
  if (mirror.position - position <= RECENT_EVENTS) return (shopper) => view.state(TIMESHEET, shopper);
  const latest = new View(mirror, view.profile, mirror.position, view.clockMs, view.scan);
  return (shopper) => after(latest.state(WORK_LOG, shopper), (log) => timesheetAt(log, position, days));
}
