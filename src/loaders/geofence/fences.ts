import { bearsOn } from '../../engine/geofence/change.js';
import type { Directory, Site } from '../../engine/geofence/directory.js';
import { givenFence, learnedFence, type Fence } from '../../engine/geofence/fence.js';
import { settingsInEffect, type GeofenceSettings } from '../../engine/geofence/settings.js';
import type { Point } from '../../engine/geofence/sphere.js';
import { after, all, type MaybeAsync } from '../../engine/maybe-async.js';
import { compareText } from '../../engine/text-order.js';
import type { Interval } from '../../engine/time/instant.js';
import type { StoredFence } from '../../store/geofence/fences.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';
import { directoryAt } from './directories.js';
import { learnAt, learningTurns, type FenceQuestion } from './learning.js';
import { Rosters } from './rosters.js';
import { shipmentRuns } from './shipment-runs.js';
import { digestOf, StoredFences } from './stored-fences.js';

/** A fence learned at `position`, which stands at every mark from there to `through` if its site is the same. */
interface Entry extends StoredFence {
  through: number;
  fence: Fence;
  /** The directory in which the site was last seen to be the same. */
  directory: WeakRef<Directory>;
}

/** For one location and one set of settings: the present fence, and a few from other marks or instants. */
const MOST_ENTRIES = 4;
const FENCES_PER_RUN = 64;

export function fenceAt(view: View, location: string, question: FenceQuestion): MaybeAsync<Fence> {
  return after(
    directoryAt(view),
    (directory) =>
      givenFence(directory, location) ?? view.mirror.part(Fences).at(view, directory, location, question),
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

/** Learned fences, from memory, else from the database, else anew. Only what bears on a fence makes it stale. */
class Fences {
  private readonly entries: Shelf<Entry[]>;
  private readonly loading = new Map<string, Promise<unknown>>();
  private readonly rosters: Rosters;
  private readonly stored: StoredFences;

  constructor(mirror: Mirror) {
    this.entries = mirror.shelf();
    this.rosters = mirror.part(Rosters);
    this.stored = mirror.part(StoredFences);
  }

  at(view: View, directory: Directory, location: string, question: FenceQuestion): MaybeAsync<Fence> {
    const key = `${nameOf(question.settings)} ${question.sampleSize ?? 0} ${location}`;
    for (const entry of this.entries.get(key) ?? []) {
      const stands = view.position <= entry.through || this.rosters.quietSince <= entry.through;
      if (stands && couldServe(entry, view, question) && entry.directory.deref() === directory)
        return entry.fence;
    }
    // One load at a time for a key: those who wait will most likely find their answer made.
    const before = this.loading.get(key);
    const load = () => this.load(view, directory, location, question, key);
    const loading = before ? before.then(load, load) : load();
    this.loading.set(key, loading);
    return loading.finally(() => this.loading.get(key) === loading && this.loading.delete(key));
  }

  private async load(
    view: View,
    directory: Directory,
    location: string,
    question: FenceQuestion,
    key: string,
  ) {
    const site = directory.siteOf(location, question.settings.searchRadiusMeters);
    const digest = digestOf(site);
    const fits = (fence: StoredFence) => fence.site === digest && couldServe(fence, view, question);
    const held = this.entries.peek(key) ?? [];
    const latest = held.filter(fits).sort((a, b) => b.through - a.through)[0] as Entry | undefined;
    const kept = latest && (await this.stillStands(view, site, latest, latest.through)) ? latest : undefined;
    const record =
      kept ?? (await this.restoreOrLearn(view, site, digest, question, latest ? undefined : fits));
    const entry: Entry = {
      ...record,
      through: Math.max(view.position, kept?.through ?? 0),
      fence:
        kept?.directory.deref() === directory
          ? kept.fence
          : learnedFence(directory, location, record.learned),
      directory: new WeakRef(directory),
    };
    const entries = [entry, ...held.filter((other) => other !== latest)];
    // The fence of the present is the one most worth keeping, so it is the last to go.
    const present = entries.reduce((a, b) =>
      (b.holds.end - a.holds.end || b.through - a.through) > 0 ? b : a,
    );
    const staying = [...new Set([present, ...entries])].slice(0, MOST_ENTRIES);
    this.entries.set(
      key,
      staying,
      staying.reduce((bytes, each) => bytes + sizeBytes(each), 0),
      view.scan,
    );
    return entry.fence;
  }

  /** Only the fence of the present under the organisation's settings is stored. */
  private async restoreOrLearn(
    view: View,
    site: Site,
    digest: string,
    question: FenceQuestion,
    fits?: (fence: StoredFence) => boolean,
  ): Promise<StoredFence> {
    const { settings, sampleSize } = question;
    const usual = !sampleSize && nameOf(settings) === nameOf(settingsInEffect(view.settings.geofence));
    const stored = usual && fits ? await this.stored.read(site.location) : undefined;
    if (stored && fits!(stored) && nameOf(stored.settings) === nameOf(settings)) {
      if (await this.stillStands(view, site, stored, stored.position)) return stored;
    }
    const { learned, holds } = await learnAt(view, site, question);
    const fence = {
      location: site.location,
      position: view.position,
      holds,
      site: digest,
      settings,
      learned,
    };
    // A scan may be reading from a replica.
    if (usual && !view.scan && includes(holds, view.clockMs) && learned.evidence.pings > 0)
      this.stored.write(fence);
    return fence;
  }

  private async stillStands(
    view: View,
    site: Site,
    { holds }: StoredFence,
    through: number,
  ): Promise<boolean> {
    if (view.position <= through || this.rosters.quietSince <= through) return true;
    return learningTurns.take(view.mirror, async () => {
      const changes = (await this.rosters.changesOf(view, site.location, through)).filter(
        ({ fromMs }) => fromMs < holds.end,
      );
      if (changes.some(({ withdraws }) => withdraws)) return false;
      let next = 0;
      for await (const run of shipmentRuns(
        view,
        changes.map(({ shipment }) => shipment),
      )) {
        if (run.some(([, track]) => bearsOn(site, track, changes[next++], holds.end))) return false;
      }
      return true;
    });
  }
}

const includes = ({ start, end }: Interval, ms: number) => start <= ms && ms < end;

const couldServe = (fence: StoredFence, view: View, { atMs }: FenceQuestion) =>
  fence.position <= view.position && includes(fence.holds, atMs);

const names = new WeakMap<GeofenceSettings, string>();

function nameOf(settings: GeofenceSettings): string {
  let name = names.get(settings);
  if (name === undefined) names.set(settings, (name = Object.values(settings).join()));
  return name;
}

/** A vertex is held twice, in the projection and as GeoJSON. */
const sizeBytes = ({ learned: { ring, evidence, sample } }: StoredFence) =>
  1200 + 160 * (ring?.length ?? 0) + 200 * evidence.clusters.length + 100 * sample.length;
