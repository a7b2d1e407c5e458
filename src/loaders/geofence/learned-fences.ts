import type { Directory, Site } from '../../engine/geofence/directory.js';
import { learnedFence, type Fence } from '../../engine/geofence/fence.js';
import { settingsInEffect, type GeofenceSettings } from '../../engine/geofence/settings.js';
import type { MaybeAsync } from '../../engine/maybe-async.js';
import type { Interval } from '../../engine/time/instant.js';
import type { StoredFence } from '../../store/geofence/fences.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';
import { learnAt, type FenceQuestion } from './learning.js';
import { Rosters } from './rosters.js';
import { stillStands } from './still-stands.js';
import { digestOf, StoredFences } from './stored-fences.js';

/** A fence learned at `position`, which stands at every mark from there to `through` if its site is the same. */
interface Entry extends StoredFence {
  readonly through: number;
  readonly fence: Fence;
  /** The directory in which the site was last seen to be the same. */
  readonly directory: WeakRef<Directory>;
}

/** For one location and one set of settings: the present fence, and a few from other marks or instants. */
const MOST_ENTRIES = 4;

/** Learned fences, from memory, else from the database, else anew. Only what bears on a fence makes it stale. */
export class LearnedFences {
  private readonly entries: Shelf<Entry[]>;
  private readonly loading = new Map<string, Promise<unknown>>();
  private readonly rosters: Rosters;

  constructor(mirror: Mirror) {
    this.entries = mirror.shelf();
    this.rosters = mirror.part(Rosters);
  }

  at(view: View, directory: Directory, location: string, question: FenceQuestion): MaybeAsync<Fence> {
    const key = `${nameOf(question.settings)} ${question.sampleSize ?? 0} ${location}`;
    for (const entry of this.entries.get(key) ?? []) {
      const stands =
        couldServe(entry, view, question) && this.rosters.quietBetween(entry.through, view.position);
      if (stands && entry.directory.deref() === directory) return entry.fence;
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
    const held = this.entries.peek(key) ?? [];
    const fitting = held.filter((entry) => entry.site === digest && couldServe(entry, view, question));
    const latest = fitting.sort((a, b) => a.through - b.through).at(-1);
    const kept = latest && (await stillStands(view, site, latest.holds, latest.through)) ? latest : undefined;
    const restored = latest ? undefined : await restore(view, site, digest, question);
    const found = kept ?? restored ?? (await learnAndStore(view, site, digest, question));

    const through = Math.max(view.position, kept?.through ?? 0);
    const fence =
      kept?.directory.deref() === directory ? kept.fence : learnedFence(directory, location, found.learned);
    const entry = { ...found, through, fence, directory: new WeakRef(directory) };
    const entries = worthKeeping([entry, ...held.filter((other) => other !== latest)]);
    const bytes = entries.reduce((total, each) => total + sizeBytes(each), 0);
    this.entries.set(key, entries, bytes, view.scan);
    return fence;
  }
}

async function restore(view: View, site: Site, digest: string, question: FenceQuestion) {
  const stored = isUsual(view, question)
    ? await view.mirror.part(StoredFences).read(site.location)
    : undefined;
  const fits =
    stored?.site === digest &&
    nameOf(stored.settings) === nameOf(question.settings) &&
    couldServe(stored, view, question);
  return fits && (await stillStands(view, site, stored.holds, stored.position)) ? stored : undefined;
}

/** Only the fence of the present is stored, and not by a scan, which may be reading from a replica. */
async function learnAndStore(view: View, site: Site, digest: string, question: FenceQuestion) {
  const learning = await learnAt(view, site, question);
  const { position, clockMs, scan } = view;
  const fence = { ...learning, location: site.location, position, site: digest, settings: question.settings };
  if (isUsual(view, question) && !scan && includes(fence.holds, clockMs))
    view.mirror.part(StoredFences).write(fence);
  return fence;
}

/** The fence that reaches furthest, in time and then in the log, and those that were loaded last. */
function worthKeeping(entries: Entry[]): Entry[] {
  const [present] = entries.toSorted((a, b) => b.holds.end - a.holds.end || b.through - a.through);
  return [...new Set([present, ...entries])].slice(0, MOST_ENTRIES);
}

const isUsual = (view: View, { settings, sampleSize }: FenceQuestion) =>
  !sampleSize && nameOf(settings) === nameOf(settingsInEffect(view.settings.geofence));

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
