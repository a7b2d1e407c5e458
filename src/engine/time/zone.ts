import { IANAZone } from 'luxon';
import { badInput, shown } from '../refusal.js';
import { DAY_MS, MINUTE_MS, SECOND_MS } from './instant.js';

/** No zone has changed its clocks twice within this long, so the two ends of a span tell all about it. */
const SPAN_MS = 3 * DAY_MS;
const MOST_SPANS = 100_000;

interface Span {
  readonly index: number;
  /** Infinity when the clocks do not change. */
  readonly changeMs: number;
  readonly offsetBeforeMs: number;
  readonly offsetAfterMs: number;
}

/** By lower-cased name, so there are at most as many as the time zone database has names. */
const zones = new Map<string, Zone>();
let spansHeld = 0;
let latest: { name: string; zone: Zone } | undefined;

/** Checks an IANA name. Its capitals are corrected, but an alias is not replaced by another name. */
export function parseTimeZone(name: unknown): string {
  if (typeof name !== 'string') throw unknownZone(name);
  const { canonicalName } = zoneNamed(name);
  return canonicalName.toLowerCase() === name.toLowerCase() ? canonicalName : name;
}

export function zoneNamed(name: string): Zone {
  if (latest?.name === name) return latest.zone;
  let zone = zones.get(name.toLowerCase());
  if (!zone) zones.set(name.toLowerCase(), (zone = new Zone(canonicalNameOf(name))));
  latest = { name, zone };
  return zone;
}

/** A zone's offsets from UTC. Luxon takes microseconds to find one, so each span of days is asked about once. */
export class Zone {
  private readonly spans = new Map<number, Span>();
  /** Most lookups walk through time, and so ask about the same span as the one before. */
  private latest?: Span;

  constructor(readonly canonicalName: string) {}

  offsetMsAt(ms: number): number {
    const span = this.span(Math.floor(ms / SPAN_MS));
    return ms < span.changeMs ? span.offsetBeforeMs : span.offsetAfterMs;
  }

  /** When the clocks changed after `afterMs` and no later than `upToMs`, if they did. Meant for a few days. */
  changeWithin(afterMs: number, upToMs: number): number | undefined {
    for (let index = Math.floor(afterMs / SPAN_MS); index * SPAN_MS < upToMs; index++) {
      const { changeMs } = this.span(index);
      if (changeMs > afterMs && changeMs <= upToMs) return changeMs;
    }
    return undefined;
  }

  private span(index: number): Span {
    if (this.latest?.index === index) return this.latest;
    return (this.latest = this.spans.get(index) ?? this.remember(this.survey(index)));
  }

  private remember(span: Span): Span {
    if (++spansHeld > MOST_SPANS) {
      for (const zone of zones.values()) zone.spans.clear();
      spansHeld = 1;
    }
    this.spans.set(span.index, span);
    return span;
  }

  private survey(index: number): Span {
    const zone = IANAZone.create(this.canonicalName);
    const offsetMsAt = (ms: number) => Math.round(zone.offset(ms) * MINUTE_MS);
    let [low, high] = [index * SPAN_MS, (index + 1) * SPAN_MS];
    const [offsetBeforeMs, offsetAfterMs] = [offsetMsAt(low), offsetMsAt(high)];
    if (offsetBeforeMs === offsetAfterMs) return { index, changeMs: Infinity, offsetBeforeMs, offsetAfterMs };
    while (high - low > SECOND_MS) {
      const middle = low + Math.floor((high - low) / (2 * SECOND_MS)) * SECOND_MS;
      if (offsetMsAt(middle) === offsetBeforeMs) low = middle;
      else high = middle;
    }
    return { index, changeMs: high, offsetBeforeMs, offsetAfterMs };
  }
}

function canonicalNameOf(name: string): string {
  // Some versions of Node take a bare offset for a zone and others do not.
  if (!/^[A-Za-z]/.test(name) || !IANAZone.isValidZone(name)) throw unknownZone(name);
  return new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions().timeZone;
}

const unknownZone = (name: unknown) =>
  badInput(`${shown(name)} is not a time zone; give an IANA name, such as "Europe/Rome" or "UTC".`);
