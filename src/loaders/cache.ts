import { LRUCache } from 'lru-cache';

/** With its garbage, and with what the allocator keeps of evicted buffers, a full cache can take twice its bound. */
export const DEFAULT_CACHE_BYTES = 320 * 2 ** 20;

/** What a slot, its key and their places in two maps cost, and as much again for the garbage that small entries leave. */
const SLOT_BYTES = 400;
const ERAS_PER_CACHE = 16;

interface Slot<Value = unknown> {
  readonly key: string;
  readonly value: Value;
  readonly slots: Map<string, Slot<Value>>;
  /** The cache's era when the slot was last moved to the recent end. */
  era: number;
}

/** The one bound on what a process keeps in memory, shared by every organisation and domain. */
export class Cache {
  readonly order: LRUCache<Slot, true>;
  hits = 0;
  misses = 0;
  /**
   * Rises each time that a sixteenth of the cache's size has been added. A slot is moved to the recent end only
   * once in an era, because moving it costs as much as the rest of a hit.
   */
  era = 0;
  private eraBytes = 0;

  constructor(readonly maxBytes = DEFAULT_CACHE_BYTES) {
    this.order = new LRUCache({
      maxSize: Math.max(1, maxBytes),
      dispose: (_, slot) => slot.slots.delete(slot.key),
    });
  }

  add(slot: Slot, size: number): void {
    this.order.set(slot, true, { size });
    if ((this.eraBytes += size) * ERAS_PER_CACHE < this.maxBytes) return;
    this.era += 1;
    this.eraBytes = 0;
  }

  get bytes(): number {
    return this.order.calculatedSize;
  }
}

/** One kind of value for one organisation. It has its own map, so a lookup builds no compound key. */
export class Shelf<Value> {
  private readonly slots = new Map<string, Slot<Value>>();
  private closed = false;

  constructor(private readonly cache: Cache) {}

  get size(): number {
    return this.slots.size;
  }

  get(key: string): Value | undefined {
    return this.use(this.slots.get(key));
  }

  /** Finds every slot before it opens any, so that their trips to memory overlap. */
  getEach(keys: readonly string[]): (Value | undefined)[] {
    return keys.map((key) => this.slots.get(key)).map((slot) => this.use(slot));
  }

  /** Looks without counting as a use. */
  peek(key: string): Value | undefined {
    return this.slots.get(key)?.value;
  }

  /** A value read by a scan is kept only in spare room, so that it evicts nothing hot. */
  set(key: string, value: Value, bytes: number, scan = false): void {
    const size = Math.ceil(bytes) + SLOT_BYTES + key.length;
    const replacing = this.delete(key);
    const room = this.cache.maxBytes - (scan && !replacing ? this.cache.bytes : 0);
    if (this.closed || size > room) return;
    const slot = { key, value, slots: this.slots, era: this.cache.era };
    this.slots.set(key, slot);
    this.cache.add(slot, size);
  }

  delete(key: string): boolean {
    const slot = this.slots.get(key);
    return slot !== undefined && this.cache.order.delete(slot);
  }

  *entries(): Generator<[string, Value]> {
    for (const { key, value } of this.slots.values()) yield [key, value];
  }

  clear(): void {
    for (const slot of this.slots.values()) this.cache.order.delete(slot);
  }

  /** Empties the shelf for good: a load that is still under way keeps nothing. */
  close(): void {
    this.closed = true;
    this.clear();
  }

  private use(slot: Slot<Value> | undefined): Value | undefined {
    if (slot === undefined) {
      this.cache.misses += 1;
      return undefined;
    }
    this.cache.hits += 1;
    if (slot.era !== this.cache.era) {
      slot.era = this.cache.era;
      this.cache.order.get(slot);
    }
    return slot.value;
  }
}
