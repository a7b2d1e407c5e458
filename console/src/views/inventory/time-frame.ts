import { useEffect, useMemo, useReducer } from 'react';
import type { Address, Changes } from '../../address';
import { DAY_MS, HOUR_MS, iso, SECOND_MS } from '../../format';

/** Each span, with its buckets and how far before the cursor its events are listed. */
const SPANS = {
  '1h': { ms: HOUR_MS, every: 'MINUTE', events: { ms: HOUR_MS, name: 'hour' } },
  '24h': { ms: DAY_MS, every: 'MINUTE', events: { ms: 6 * HOUR_MS, name: 'six hours' } },
  '7d': { ms: 7 * DAY_MS, every: 'HOUR', events: { ms: DAY_MS, name: 'day' } },
  '30d': { ms: 30 * DAY_MS, every: 'HOUR', events: { ms: 2 * DAY_MS, name: 'two days' } },
  '1y': { ms: 365 * DAY_MS, every: 'DAY', events: { ms: 7 * DAY_MS, name: 'week' } },
};

type SpanName = keyof typeof SPANS;
export const SPAN_NAMES = Object.keys(SPANS) as SpanName[];

const LIVE_TICK_MS = 5 * SECOND_MS;

/**
 * The time that the chart shows and the cursor's place in it, with the changes of address that move them.
 * Unless the address says otherwise, it ends now or, for stock that no longer moves, at `stillSinceMs`.
 */
export function timeFrame(address: Address, nowMs: number, stillSinceMs?: number) {
  const spanName = address.oneOf('span', SPAN_NAMES) ?? '30d';
  const span = SPANS[spanName];
  const endAround = (ms: number, spanMs: number) => Math.min(ms + spanMs / 2, Math.max(ms, nowMs));
  const endKeeping = (ms: number, endMs: number) =>
    ms <= endMs && ms >= endMs - span.ms ? endMs : endAround(ms, span.ms);

  const present = address.text('until') === 'now' || address.text('live') === 'on';
  const wantedEndMs = address.instant('until') ?? (present ? nowMs : (stillSinceMs ?? nowMs));
  const atMs = address.instant('at') ?? wantedEndMs;
  const toMs = endKeeping(atMs, wantedEndMs);
  const isNow = atMs === nowMs;
  const toNow = { at: null, until: 'now', knownAt: null };
  return {
    ...{ spanName, span, fromMs: toMs - span.ms, toMs, atMs, isNow },
    moveCursor: (ms: number | undefined): Changes =>
      ms === undefined || ms === nowMs
        ? toNow
        : { at: iso(ms), until: iso(endKeeping(ms, toMs)), live: null },
    zoom: (name: SpanName): Changes =>
      isNow ? { span: name } : { span: name, at: iso(atMs), until: iso(endAround(atMs, SPANS[name].ms)) },
    /** The shortest span that shows a stretch of time with room to spare, with the cursor at its end. */
    closeIn(startMs: number, endMs: number): Changes {
      const name = SPAN_NAMES.find((each) => SPANS[each].ms > 2.5 * (endMs - startMs)) ?? '1y';
      return {
        span: name,
        at: iso(endMs),
        until: iso(endAround(endMs, SPANS[name].ms)),
        live: null,
        knownAt: null,
      };
    },
    pan(spans: number): Changes {
      const endMs = toMs + spans * span.ms;
      return endMs >= nowMs ? toNow : { until: iso(endMs), at: null, live: null };
    },
  };
}

/**
 * The present, held still so that rendering does not ask again. It is read anew when `occasion` changes,
 * and while live, every few seconds and at each change of stock.
 */
export function useNow(live: boolean, changedAt: string | undefined, occasion: string): number {
  const [ticks, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(tick, LIVE_TICK_MS);
    return () => clearInterval(timer);
  }, [live]);
  return useMemo(
    () => Math.max(Date.now(), changedAt ? Date.parse(changedAt) + 1 : 0),
    [ticks, live, changedAt, occasion],
  );
}
