import DataLoader from 'dataloader';
import type { Fact, LoggedEvent } from '../engine/log/event.js';
import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import { concerns, merged, spanning, spanningAt, type Window } from '../engine/log/windows.js';
import { addToList } from '../engine/map-of-lists.js';
import { after, all, type MaybeAsync } from '../engine/maybe-async.js';
import type { HistoryRequest, Span } from '../store/histories.js';
import type { Shelf } from './cache.js';
import { HeldKey } from './held-key.js';
import { loadKeys, type LoadedKey } from './load-keys.js';
import type { Mirror } from './mirror.js';

interface Reader {
  readonly position: number;
  readonly scan: boolean;
}

interface Miss extends Reader {
  readonly key: string;
  readonly fromMs: number;
  readonly toMs: number;
}

type KeyRequest = HistoryRequest & { readonly scan: boolean; readonly spans: Span[] };

/** A long list is several statements at once, so that one is decoded while the database works on the others. */
const KEYS_PER_STATEMENT = 256;
/** A key that is written this often with no read between is not worth keeping. */
const MOST_PENDING = 256;
/** One long history must not crowd out every other key. */
const LARGEST_SHARE = 1 / 8;

/** The state of any key of one fold at any mark: from memory when possible, else in one batched read. */
export class KeyStates<State, K extends Kind> {
  private readonly present: Shelf<HeldKey<State, K>>;
  /** States that cannot be rewound, at marks that the log has left behind. They never change. */
  private readonly past: Shelf<HeldKey<State, K>>;
  private readonly misses: DataLoader<Miss, LoadedKey<State>>;

  constructor(
    private readonly mirror: Mirror,
    private readonly fold: Fold<State, K>,
  ) {
    this.present = mirror.shelf();
    this.past = mirror.shelf();
    this.misses = new DataLoader((misses) => this.load(misses), {
      cache: false,
      maxBatchSize: KEYS_PER_STATEMENT,
    });
    mirror.follow((events) => this.note(events));
  }

  each(reader: Reader, keys: readonly string[], atMs: number): MaybeAsync<State[]> {
    const held = this.present.getEach(keys);
    HeldKey.prefetch(held);
    return all(
      keys.map((key, index) => this.at(reader, key, atMs, this.serving(key, reader.position, held[index]))),
    );
  }

  at(reader: Reader, key: string, atMs: number, entry = this.entry(key, reader.position)): MaybeAsync<State> {
    const state = entry && entry.since <= reader.position ? entry.stateAt(atMs) : undefined;
    return state ?? after(this.between(reader, key, atMs, atMs, entry), ([window]) => window.state);
  }

  between(
    { position, scan }: Reader,
    key: string,
    fromMs: number,
    toMs: number,
    entry: LoadedKey<State> | null = this.entry(key, position),
  ): MaybeAsync<Window<State>[]> {
    const pick = ({ windows, since }: LoadedKey<State>) =>
      since <= position
        ? spanning(windows, fromMs, toMs)
        : spanningAt(this.fold, windows, position, fromMs, toMs);
    return (
      (entry && pick(entry)) ??
      this.misses.load({ key, position, scan, fromMs, toMs }).then((loaded) => pick(loaded)!)
    );
  }

  private entry(key: string, position: number): HeldKey<State, K> | null {
    return this.serving(key, position, this.present.get(key));
  }

  /** The present entry if it serves the position, else a past one. A fold with windows can rewind a later entry. */
  private serving(key: string, position: number, entry?: HeldKey<State, K>): HeldKey<State, K> | null {
    if (entry && (entry.since <= position || this.fold.windows)) {
      if (entry.advanceTo(position)) keep(this.present, key, entry);
      return entry;
    }
    return (this.past.size > 0 && this.past.get(`${position} ${key}`)) || null;
  }

  private note(events: readonly LoggedEvent[]): void {
    if (this.present.size === 0) return;
    for (const event of events) {
      const entry = event.subject === this.fold.subject ? this.present.peek(event.key!) : undefined;
      if (!entry || !concerns(this.fold, event)) continue;
      entry.note(event);
      if (entry.pending!.length > MOST_PENDING) this.present.delete(event.key!);
      else keep(this.present, event.key!, entry);
    }
  }

  private async load(misses: readonly Miss[]): Promise<LoadedKey<State>[]> {
    // The latest windows serve every mark, so those are the ones worth reading and keeping.
    const { requests, requestOfMiss } = requestsFor(misses, this.fold.windows && this.mirror.position);
    const loaded = await loadKeys(this.mirror.database, this.mirror.org, this.fold, requests);
    this.remember(requests, loaded);
    return requestOfMiss.map((index) => loaded[index]);
  }

  private remember(requests: readonly KeyRequest[], loaded: readonly LoadedKey<State>[]): void {
    const overtaking = new Map<number, Map<string, Fact[]> | undefined>();
    for (const [index, { key, position, scan }] of requests.entries()) {
      if (!overtaking.has(position)) overtaking.set(position, this.factsSince(position));
      const later = overtaking.get(position);
      const entry = this.present.peek(key);
      if (later && !(entry && entry.since > position)) {
        keep(this.present, key, this.joined(entry, loaded[index], position, later.get(key)), scan);
      } else if (!this.fold.windows) {
        keep(this.past, `${position} ${key}`, this.joined(undefined, loaded[index], position), scan);
      }
    }
  }

  private factsSince(position: number): Map<string, Fact[]> | undefined {
    const events = this.mirror.since(position);
    if (!events) return undefined;
    const facts = new Map<string, Fact[]>();
    for (const event of events) {
      if (event.subject !== this.fold.subject || !concerns(this.fold, event)) continue;
      addToList(facts, event.key!, event);
    }
    return facts;
  }

  /** Adds what was loaded at a position to what is held, which has the later facts already. */
  private joined(
    entry: HeldKey<State, K> | undefined,
    loaded: LoadedKey<State>,
    position: number,
    later: Fact[] = [],
  ) {
    if (entry && entry.bytes <= this.mirror.cache.maxBytes * LARGEST_SHARE) {
      entry.advanceTo(position);
      entry.hold({
        windows: merged(entry.windows, loaded.windows),
        since: Math.max(entry.since, loaded.since),
      });
      return entry;
    }
    const fresh = new HeldKey(this.fold);
    fresh.hold(loaded);
    for (const fact of later) fresh.note(fact);
    return fresh;
  }
}

/** One request for each key and position. With `latest`, every miss is read at that position. */
function requestsFor(misses: readonly Miss[], latest?: number) {
  const requests: KeyRequest[] = [];
  const indexes = new Map<string, number>();
  const requestOfMiss = misses.map(({ key, position: mark, scan, fromMs, toMs }) => {
    const position = latest ?? mark;
    const name = position === (latest ?? misses[0].position) ? key : `${position}\0${key}`;
    let index = indexes.get(name);
    if (index === undefined)
      indexes.set(name, (index = requests.push({ key, position, scan, spans: [] }) - 1));
    const { spans } = requests[index];
    if (!spans.some((span) => span.fromMs <= fromMs && toMs <= span.toMs && span.openedBy <= mark)) {
      spans.push({ fromMs, toMs, openedBy: mark });
    }
    return index;
  });
  return { requests, requestOfMiss };
}

function keep<Entry extends LoadedKey<unknown> & { bytes: number }>(
  shelf: Shelf<Entry>,
  key: string,
  entry: Entry,
  scan = false,
) {
  if (entry.windows.length === 0) shelf.delete(key);
  else shelf.set(key, entry, entry.bytes, scan);
}
