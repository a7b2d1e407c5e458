import { SECOND_MS } from '../time/instant.js';
import type { Region } from './outline.js';
import type { ScheduledStop, Track } from './shipment.js';

/** A visit survives pings outside, such as GPS jumps, until consecutive ones span this long. */
const LEAVING_MS = 300 * SECOND_MS;

export interface Visit {
  readonly arrivedAt: number;
  readonly departedAt: number;
}

export interface ReplayedStop extends ScheduledStop {
  readonly visit: Visit | null;
}

/**
 * Matches stops, given in sequence, with visits: a stop takes its location's first visit, and a location
 * listed again takes the next. It costs one pass over the track for each distinct location.
 */
export function replayStops(
  track: Track,
  stops: readonly ScheduledStop[],
  regionOf: (location: string) => Region | null,
  minDwellSeconds: number,
): ReplayedStop[] {
  const resumeAt = new Map<string, number>();
  return stops.map(({ sequence, location }) => {
    const region = regionOf(location);
    const run = region && nextVisit(track, region, resumeAt.get(location) ?? 0, minDwellSeconds * SECOND_MS);
    resumeAt.set(location, run ? run.last + 1 : Infinity);
    return {
      sequence,
      location,
      visit: run && { arrivedAt: track.times[run.first], departedAt: track.times[run.last] },
    };
  });
}

/** True when a visited stop was reached before one that is earlier in sequence. Equal times are in order. */
export function isOutOfOrder(stops: readonly ReplayedStop[]): boolean {
  let latestMs = -Infinity;
  for (const { visit } of stops) {
    if (visit && visit.arrivedAt < latestMs) return true;
    latestMs = visit?.arrivedAt ?? latestMs;
  }
  return false;
}

/** The first and last ping of the first visit that begins at or after a ping. */
function nextVisit(
  { times, latitudes, longitudes }: Track,
  region: Region,
  from: number,
  minDwellMs: number,
) {
  let first = -1;
  let last = -1;
  for (let ping = from; ping < times.length; ping++) {
    if (region.contains(latitudes[ping], longitudes[ping])) {
      if (first < 0) first = ping;
      last = ping;
    } else if (first >= 0 && times[ping] - times[last + 1] >= LEAVING_MS) {
      if (times[last] - times[first] >= minDwellMs) break;
      first = -1;
    }
  }
  return first >= 0 && times[last] - times[first] >= minDwellMs ? { first, last } : null;
}
