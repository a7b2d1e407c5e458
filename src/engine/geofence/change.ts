import { countUpTo } from '../bisect.js';
import type { Site } from './directory.js';
import type { Track } from './shipment.js';
import { Circle } from './sphere.js';

/** The times of some events newly recorded for one shipment, both ends included. A stop bears on all time. */
export interface Change {
  readonly fromMs: number;
  readonly toMs: number;
}

/**
 * Whether a change can have altered what a site gathers, at instants before `untilMs`, from a track that now
 * includes it. A ping can only if it lies near the address, or next in time to one that does and whose speed
 * it sets. This cannot judge a void, whose ping is no longer there to be seen.
 */
export function bearsOn(
  site: Site,
  { times, latitudes, longitudes }: Track,
  change: Change,
  untilMs: number,
): boolean {
  const circle = new Circle(site.address, site.radiusMeters);
  const start = Math.max(0, countUpTo(times, change.fromMs - 1) - 1);
  const end = Math.min(countUpTo(times, untilMs - 1), countUpTo(times, change.toMs) + 1);
  for (let ping = start; ping < end; ping++)
    if (circle.contains(latitudes[ping], longitudes[ping])) return true;
  return false;
}
