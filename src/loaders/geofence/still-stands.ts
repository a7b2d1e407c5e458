import { bearsOn } from '../../engine/geofence/change.js';
import type { Site } from '../../engine/geofence/directory.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { Rosters } from './rosters.js';
import { shipmentRuns } from './shipment-runs.js';

/**
 * Whether a fence that stood at one position, for the instants in `holds`, stands at a view's too. Only the
 * shipments that have had events in between are read.
 */
export async function stillStands(
  view: View,
  site: Site,
  holds: Interval,
  position: number,
): Promise<boolean> {
  const rosters = view.mirror.part(Rosters);
  if (rosters.quietBetween(position, view.position)) return true;
  const news = await rosters.changesOf(view, site.location, position);
  const changes = news.filter(({ fromMs }) => fromMs < holds.end);
  if (changes.some(({ withdraws }) => withdraws)) return false;
  const shipments = changes.map(({ shipment }) => shipment);
  let next = 0;
  for await (const run of shipmentRuns(view, shipments)) {
    if (run.some(([, track]) => bearsOn(site, track, changes[next++], holds.end))) return false;
  }
  return true;
}
