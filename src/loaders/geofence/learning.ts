import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import type { Site } from '../../engine/geofence/directory.js';
import { Gatherer } from '../../engine/geofence/gather.js';
import { learn, type Learned, type Lesson } from '../../engine/geofence/learn.js';
import type { GeofenceSettings } from '../../engine/geofence/settings.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { Rosters } from './rosters.js';
import { shipmentRuns } from './shipment-runs.js';
import { Turns } from './turns.js';

export interface FenceQuestion {
  readonly settings: GeofenceSettings;
  readonly atMs: number;
  readonly sampleSize?: number;
}

/** Always the compiled file, also when this module runs from source. */
const ENGINE = new URL('../../../dist/engine/geofence/learn.js', import.meta.url);
const AT_ONCE = 4;
const MOST_PINGS_ON_LOOP = 10_000;
const IDLE_THREAD_MS = 60_000;

/** Bounds the connections and the memory that learning takes in this process. */
export const learningTurns = new Turns(AT_ONCE);

let threads: Promise<Piscina<Lesson, Learned>> | undefined;

/** Learns a site's fence from its shipments, with no look at fences learned before. */
export function learnAt(
  view: View,
  site: Site,
  question: FenceQuestion,
): Promise<{ learned: Learned; holds: Interval }> {
  const { settings, atMs, sampleSize = 0 } = question;
  return learningTurns.take(view.mirror, async () => {
    const gatherer = new Gatherer(site, settings, atMs);
    for await (const run of shipmentRuns(view, await view.mirror.part(Rosters).shipmentsOf(site.location))) {
      for (const [, shipment] of run) gatherer.add(shipment);
    }
    const lesson = { site, settings, sampleSize, pings: gatherer.finish() };
    const large = isMainThread && lesson.pings.xs.length > MOST_PINGS_ON_LOOP;
    return { learned: large ? await learnInThread(lesson) : learn(lesson), holds: gatherer.holds };
  });
}

/** Threads start on first use, end when idle, and never keep the process alive. The columns move, uncopied. */
async function learnInThread(lesson: Lesson): Promise<Learned> {
  threads ??= import('piscina').then(
    ({ Piscina }) =>
      new Piscina<Lesson, Learned>({
        filename: ENGINE.href,
        name: learn.name,
        minThreads: 0,
        maxThreads: Math.min(AT_ONCE, availableParallelism()),
        idleTimeout: IDLE_THREAD_MS,
      }),
  );
  const { xs, ys, times, shipments } = lesson.pings;
  const transferList = [xs, ys, times, shipments].map(({ buffer }) => buffer as ArrayBuffer);
  return (await threads).run(lesson, { transferList });
}
