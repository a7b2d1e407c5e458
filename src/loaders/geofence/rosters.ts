import DataLoader from 'dataloader';
import { DAWN_MS, DUSK_MS } from '../../engine/log/windows.js';
import { compareText } from '../../engine/text-order.js';
import { readRosters, readShipmentChanges, type ShipmentChange } from '../../store/geofence/stops.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';

interface Roster {
  readonly shipments: Set<string>;
  /** Settles when `shipments` is complete. */
  readonly loaded: Promise<void>;
  sorted?: readonly string[];
  bytes: number;
}

/**
 * For each location, the shipments that were ever given a stop there. That only grows, so one roster serves
 * every mark: whether a stop holds at some mark is for the shipment's own state to say.
 */
export class Rosters {
  /** No shipment has had an event after this position. */
  private quietSince: number;
  private readonly rosters: Shelf<Roster>;
  private readonly loading = new Map<string, Roster>();
  private readonly misses: DataLoader<string, string[]>;

  constructor(private readonly mirror: Mirror) {
    this.quietSince = mirror.position;
    this.rosters = mirror.shelf();
    this.misses = new DataLoader((locations) => readRosters(mirror.database, mirror.org, locations), {
      cache: false,
      maxBatchSize: 100,
    });
    mirror.follow((events) => {
      for (const event of events) {
        if (event.subject === 'SHIPMENT') this.quietSince = event.position;
        if (event.kind !== 'stop') continue;
        const { location } = event.body;
        const held = this.rosters.peek(location);
        const roster = held ?? this.loading.get(location);
        if (roster) enrol(roster, event.key);
        if (held) this.rosters.set(location, held, held.bytes);
      }
    });
  }

  /** True when no shipment can have had an event after one position and up to another. */
  quietBetween(after: number, through: number): boolean {
    return through <= after || this.quietSince <= after;
  }

  /** In order of key. */
  async shipmentsOf(location: string): Promise<readonly string[]> {
    const roster = await this.rosterOf(location);
    return (roster.sorted ??= [...roster.shipments].sort(compareText));
  }

  /** What was recorded for a location's shipments after a position, up to a view's. */
  async changesOf(view: View, location: string, after: number): Promise<ShipmentChange[]> {
    const recent = this.mirror.since(after);
    if (!recent) return readShipmentChanges(view.database, view.org, location, after, view.position);
    const { shipments } = await this.rosterOf(location);
    return recent
      .filter(
        ({ subject, kind, key, position }) =>
          subject === 'SHIPMENT' && kind !== 'describe' && position <= view.position && shipments.has(key!),
      )
      .map(({ key, kind, at }) => ({
        shipment: key!,
        fromMs: at ?? DAWN_MS,
        toMs: at ?? DUSK_MS,
        withdraws: kind === 'void',
      }));
  }

  private async rosterOf(location: string): Promise<Roster> {
    const roster = this.rosters.get(location) ?? this.loading.get(location) ?? this.load(location);
    await roster.loaded;
    return roster;
  }

  /** The roster follows the log from before its read begins, so no stop falls between the two. */
  private load(location: string): Roster {
    const fill = (shipments: string[]) => {
      for (const shipment of shipments) enrol(roster, shipment);
      this.rosters.set(location, roster, roster.bytes);
    };
    const loaded = this.misses
      .load(location)
      .then(fill)
      .finally(() => this.loading.delete(location));
    const roster: Roster = { shipments: new Set(), loaded, bytes: 300 };
    this.loading.set(location, roster);
    return roster;
  }
}

function enrol(roster: Roster, shipment: string): void {
  if (roster.shipments.has(shipment)) return;
  roster.shipments.add(shipment);
  roster.sorted = undefined;
  roster.bytes += 64 + shipment.length;
}
