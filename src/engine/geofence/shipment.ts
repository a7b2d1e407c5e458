import type { Fact } from '../log/event.js';
import type { Fold } from '../log/fold.js';
import { pack, unpack } from '../log/packing.js';

export interface ScheduledStop {
  readonly sequence: number;
  readonly location: string;
}

/** Pings in the order of their own time, then of the log. */
export interface Track {
  readonly times: Float64Array;
  readonly latitudes: Float64Array;
  readonly longitudes: Float64Array;
}

export interface Shipment extends Track {
  /** In order of sequence. */
  readonly stops: readonly ScheduledStop[];
}

/** A shipment's schedule and track. The last `stop` recorded for a sequence holds. */
export const SHIPMENT: Fold<Shipment, 'stop' | 'ping'> = {
  name: 'shipment',
  subject: 'SHIPMENT',
  kinds: ['stop', 'ping'],
  empty: { stops: [], ...newTrack(0) },
  apply(state, facts) {
    const pings = facts.filter((fact) => fact.kind === 'ping');
    const stops = facts.filter((fact) => fact.kind === 'stop');
    const { times, latitudes, longitudes } = pings.length > 0 ? withPings(state, pings) : state;
    return {
      stops: stops.length > 0 ? withStops(state.stops, stops) : state.stops,
      times,
      latitudes,
      longitudes,
    };
  },
  sizeBytes: ({ stops, times }) =>
    stops.reduce((bytes, { location }) => bytes + 80 + location.length, 600 + 24 * times.length),
  codec: {
    encode: ({ stops, times, latitudes, longitudes }) => pack(stops, [times, latitudes, longitudes]),
    decode(bytes) {
      const [stops, [times, latitudes, longitudes]] = unpack<ScheduledStop[], Float64Array[]>(bytes);
      return { stops, times, latitudes, longitudes };
    },
  },
};

export const stopsAt = (shipment: Shipment, location: string): boolean =>
  shipment.stops.some((stop) => stop.location === location);

function withStops(stops: readonly ScheduledStop[], facts: readonly Fact<'stop'>[]): ScheduledStop[] {
  const all = [...stops, ...facts.map(({ body: { sequence, location } }) => ({ sequence, location }))];
  const latest = new Map(all.map((stop) => [stop.sequence, stop]));
  return [...latest.values()].sort((a, b) => a.sequence - b.sequence);
}

function withPings(old: Track, pings: Fact<'ping'>[]): Track {
  pings.sort((a, b) => a.at - b.at);
  const { times, latitudes, longitudes } = newTrack(old.times.length + pings.length);
  times.set(old.times);
  latitudes.set(old.latitudes);
  longitudes.set(old.longitudes);
  // Merged from the back, so that pings which arrive in order move nothing.
  for (let fresh = pings.length - 1, kept = old.times.length - 1; fresh >= 0;) {
    const slot = fresh + kept + 1;
    if (kept >= 0 && times[kept] > pings[fresh].at) {
      times[slot] = times[kept];
      latitudes[slot] = latitudes[kept];
      longitudes[slot] = longitudes[kept--];
    } else {
      const { at, body } = pings[fresh--];
      times[slot] = at;
      latitudes[slot] = body.latitude;
      longitudes[slot] = body.longitude;
    }
  }
  return { times, latitudes, longitudes };
}

function newTrack(length: number): Track {
  const all = new Float64Array(3 * length);
  return {
    times: all.subarray(0, length),
    latitudes: all.subarray(length, 2 * length),
    longitudes: all.subarray(2 * length),
  };
}
