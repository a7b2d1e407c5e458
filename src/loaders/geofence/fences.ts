import { givenFence, type Fence } from '../../engine/geofence/fence.js';
import type { Point } from '../../engine/geofence/sphere.js';
import { after, all, type MaybeAsync } from '../../engine/maybe-async.js';
import { compareText } from '../../engine/text-order.js';
import type { View } from '../view.js';
import { directoryAt } from './directories.js';
import { LearnedFences } from './learned-fences.js';
import type { FenceQuestion } from './learning.js';

const FENCES_PER_RUN = 64;

export function fenceAt(view: View, location: string, question: FenceQuestion): MaybeAsync<Fence> {
  return after(
    directoryAt(view),
    (directory) =>
      givenFence(directory, location) ??
      view.mirror.part(LearnedFences).at(view, directory, location, question),
  );
}

/** Adds to a map the fences that it lacks, a few at a time so that other requests get their turn to learn. */
export async function addFences(
  view: View,
  fences: Map<string, Fence>,
  locations: Iterable<string>,
  question: FenceQuestion,
) {
  const missing = [...new Set(locations)].filter((location) => !fences.has(location));
  for (let start = 0; start < missing.length; start += FENCES_PER_RUN) {
    const run = missing
      .slice(start, start + FENCES_PER_RUN)
      .map((location) => fenceAt(view, location, question));
    for (const fence of await all(run)) fences.set(fence.location, fence);
  }
  return fences;
}

/** The fences that contain a point, by location. Only addresses from which a fence could reach it are tried. */
export function fencesAround(view: View, point: Point, question: FenceQuestion): MaybeAsync<Fence[]> {
  const { searchRadiusMeters, bufferMeters } = question.settings;
  return after(directoryAt(view), (directory) => {
    const near = directory.near(point, (searchRadiusMeters + bufferMeters) * 1.001);
    const locations = [...new Set([...near, ...directory.drawnAround(point)])].sort(compareText);
    return after(all(locations.map((location) => fenceAt(view, location, question))), (fences) =>
      fences.filter(({ outline }) => outline?.contains(point.latitude, point.longitude)),
    );
  });
}
