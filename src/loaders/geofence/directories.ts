import { Directory } from '../../engine/geofence/directory.js';
import { LOCATION, type Location } from '../../engine/geofence/location.js';
import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { readLastLocationChange, readLocationFacts } from '../../store/geofence/locations.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';

/** With more changes than this, reading every location afresh is as quick. */
const MOST_CHANGES = 1000;

export const directoryAt = (view: View): MaybeAsync<Directory> => view.mirror.part(Directories).at(view);

/** The directory at any mark. Each has an edition: the position of the last change to a location before it. */
class Directories {
  private readonly directories: Shelf<Directory>;
  /** By position, for marks from before the changes that were followed. */
  private readonly editions: Shelf<number>;
  private readonly loading = new Map<number, Promise<Directory>>();
  /** Every change after `followedFrom`. */
  private readonly changes: { position: number; key: string }[] = [];
  private followedFrom: number;
  private lastLoaded?: number;

  constructor(mirror: Mirror) {
    this.directories = mirror.shelf();
    this.editions = mirror.shelf();
    this.followedFrom = mirror.position;
    mirror.follow((events) => {
      for (const { subject, kind, key, position } of events) {
        if (subject === 'LOCATION' && kind !== 'describe') this.changes.push({ position, key: key! });
      }
      if (this.changes.length > MOST_CHANGES) this.followedFrom = this.changes.splice(0).at(-1)!.position;
    });
  }

  at(view: View): MaybeAsync<Directory> {
    return after(this.editionAt(view), (edition) => {
      const held = this.directories.get(String(edition)) ?? this.loading.get(edition);
      if (held) return held;
      const loading = this.load(view, edition).finally(() => this.loading.delete(edition));
      this.loading.set(edition, loading);
      return loading;
    });
  }

  private editionAt(view: View): MaybeAsync<number> {
    const followed = this.changes.findLast(({ position }) => position <= view.position);
    if (followed) return followed.position;
    const position = Math.min(view.position, this.followedFrom);
    return (
      this.editions.get(String(position)) ??
      readLastLocationChange(view.database, view.org, position).then((edition) => {
        this.editions.set(String(position), edition, 8);
        return edition;
      })
    );
  }

  private async load(view: View, edition: number): Promise<Directory> {
    const directory = (await this.amended(view, edition)) ?? (await readDirectory(view, edition));
    this.directories.set(String(edition), directory, directory.sizeBytes);
    if (edition >= (this.lastLoaded ?? 0)) this.lastLoaded = edition;
    return directory;
  }

  /** The latest directory brought up to date, when every change since has been followed. */
  private async amended(view: View, edition: number): Promise<Directory | undefined> {
    const { lastLoaded = Infinity, followedFrom } = this;
    const base = lastLoaded < edition ? this.directories.peek(String(lastLoaded)) : undefined;
    if (!base || lastLoaded < (this.editions.peek(String(followedFrom)) ?? followedFrom)) return undefined;
    const keys = this.changes
      .filter(({ position }) => position > lastLoaded && position <= edition)
      .map(({ key }) => key);
    const locations = await view.states(LOCATION, keys);
    this.directories.delete(String(lastLoaded));
    return base.with(keys.map((key, index) => [key, locations[index]]));
  }
}

async function readDirectory({ database, org }: View, position: number): Promise<Directory> {
  const locations = new Map<string, Location>();
  for (const fact of await readLocationFacts(database, org, position)) {
    locations.set(fact.key, LOCATION.apply(locations.get(fact.key) ?? null, [fact])!);
  }
  return new Directory(locations);
}
