import { SHIPMENT } from '../engine/geofence/shipment.js';
import { shown } from '../engine/refusal.js';
import { Cache } from '../loaders/cache.js';
import { directoryAt } from '../loaders/geofence/directories.js';
import { learnAt } from '../loaders/geofence/learning.js';
import { digestOf } from '../loaders/geofence/stored-fences.js';
import { Ledger } from '../loaders/ledger.js';
import type { View } from '../loaders/view.js';
import { deleteFences, readFencesAfter, type StoredFence } from '../store/geofence/fences.js';
import { deleteSpans, readWrongSpans, SPANS, widenSpans } from '../store/geofence/spans.js';
import type { Derivation } from './derivation.js';
import { foldSnapshots } from './fold-snapshots.js';

const POSITIONS_PER_STEP = 500_000;
const FENCES_PER_READ = 100;
const VERIFY_CACHE_BYTES = 64 * 2 ** 20;

const spans: Derivation = {
  name: SPANS,
  async advance(sql, org, from, head) {
    const through = Math.min(head, from + POSITIONS_PER_STEP);
    await widenSpans(sql, org, from, through);
    return through;
  },
  async *verify(database, org) {
    for (const shipment of await readWrongSpans(database, org)) {
      yield `SHIPMENT ${shown(shipment)}: its span differs from its pings`;
    }
  },
  clear: deleteSpans,
};

/** A fence is stored by the first read that learns it, so a location that nobody asks about costs nothing. */
const fences: Derivation = {
  name: 'fences',
  advance: (_sql, _org, _from, head) => Promise.resolve(head),
  async *verify(database, org) {
    const ledger = new Ledger(database, new Cache(VERIFY_CACHE_BYTES), org);
    for (let after: string | undefined = ''; after !== undefined;) {
      const stored = await readFencesAfter(database, org, after, FENCES_PER_READ);
      const present = await ledger.pin();
      for (const fence of stored) {
        const mark = { org, position: fence.position, clockMs: present.clockMs };
        if (fence.position > present.position || !(await isTrue(await ledger.viewAt(present, mark), fence))) {
          yield `LOCATION ${shown(fence.location)}: its stored fence differs from one learned anew`;
        }
      }
      after = stored.at(-1)?.location;
    }
  },
  clear: deleteFences,
};

export const GEOFENCE_DERIVATIONS: Derivation[] = [foldSnapshots(SHIPMENT), spans, fences];

async function isTrue(
  view: View,
  { location, settings, holds, site: digest, learned }: StoredFence,
): Promise<boolean> {
  const directory = await directoryAt(view);
  if (!directory.locations.has(location)) return false;
  const site = directory.siteOf(location, settings.searchRadiusMeters);
  const anew = await learnAt(view, site, { settings, atMs: holds.start });
  return digestOf(site) === digest && JSON.stringify(anew) === JSON.stringify({ learned, holds });
}
