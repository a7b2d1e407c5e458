import { isMainThread } from 'node:worker_threads';
import type { Site } from '../../engine/geofence/directory.js';
import { Gatherer } from '../../engine/geofence/gather.js';
import { learn, type Learned } from '../../engine/geofence/learn.js';
import type { GeofenceSettings } from '../../engine/geofence/settings.js';
import { Refusal } from '../../engine/refusal.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { Rosters } from './rosters.js';
import { MOST_KEPT, PINGS_PER_RUN, shipmentRuns } from './shipment-runs.js';
import { inThread } from './threads.js';
import { Turns } from './turns.js';

export interface FenceQuestion {
  readonly settings: GeofenceSettings;
  readonly atMs: number;
  readonly sampleSize?: number;
}

export interface Learning {
  readonly learned: Learned;
  /** The instants at which it is the same. */
  readonly holds: Interval;
}

/** All that a thread needs to read a site's shipments by itself. */
export interface LearningTask {
  readonly databaseUrl: string;
  readonly org: number;
  readonly position: number;
  readonly site: Site;
  readonly question: FenceQuestion;
}

const MOST_PINGS_ON_LOOP = 10_000;

/** Bounds the connections, threads and memory that learning takes in this process. */
const turns = new Turns(4);

/**
 * Learns a site's fence from its shipments, with no look at fences learned before. Shipments come through the
 * cache, and a thread clusters their pings if there are many. When they are too many to keep, or too long to
 * read between two turns of the event loop, the thread does the reading as well.
 */
export function learnAt(view: View, site: Site, question: FenceQuestion): Promise<Learning> {
  const { settings, atMs, sampleSize = 0 } = question;
  return turns.take(view.mirror, async () => {
    const shipments = await view.mirror.part(Rosters).shipmentsOf(site.location);
    if (isMainThread && shipments.length > MOST_KEPT) return learnApart(view, site, question);
    const gatherer = new Gatherer(site, settings, atMs);
    for await (const run of shipmentRuns(view, shipments)) {
      for (const [, shipment] of run) {
        if (isMainThread && shipment.times.length > 2 * PINGS_PER_RUN)
          return learnApart(view, site, question);
        gatherer.add(shipment);
      }
    }
    const lesson = { site, settings, sampleSize, pings: gatherer.finish() };
    const { xs, ys, times, shipments: numbers } = lesson.pings;
    const large = isMainThread && xs.length > MOST_PINGS_ON_LOOP;
    const learned = large
      ? await inThread<Learned>('learn', lesson, [xs, ys, times, numbers])
      : learn(lesson);
    return { learned, holds: gatherer.holds };
  });
}

async function learnApart(
  { database, org, position }: View,
  site: Site,
  question: FenceQuestion,
): Promise<Learning> {
  const task: LearningTask = { databaseUrl: database.url, org, position, site, question };
  const result = await inThread<Learning | 'UNAVAILABLE'>('readAndLearn', task);
  if (result === 'UNAVAILABLE')
    throw new Refusal(result, 'The database could not be read; try again shortly.');
  return result;
}
