import { useEffect, useMemo, useReducer } from 'react';
import { adjust, go, useAddress } from '../../address';
import { useQuery, useSubscription } from '../../api/use-query';
import { DAY_MS, HOUR_MS, iso, SECOND_MS } from '../../format';
import { Checkbox, Group, labelled, Segments, TextField } from '../../ui/fields';
import { IconButton } from '../../ui/icon';
import { KeyPicker } from '../../ui/key-picker';
import { Alert } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { InstantField } from '../../ui/time-fields';
import { findStock, HISTORY, KNOWN_THEN, NO_STOCK, STOCK, WATCH } from './queries';
import { StockChart } from './stock-chart';
import { StockEvents } from './stock-events';
import { StockPlaces } from './stock-places';

/** Each span, with its buckets and how far before the cursor its events are listed. */
const SPANS = {
  '1h': { ms: HOUR_MS, every: 'MINUTE', eventsMs: HOUR_MS / 4 },
  '24h': { ms: DAY_MS, every: 'MINUTE', eventsMs: 6 * HOUR_MS },
  '7d': { ms: 7 * DAY_MS, every: 'HOUR', eventsMs: DAY_MS },
  '30d': { ms: 30 * DAY_MS, every: 'HOUR', eventsMs: 2 * DAY_MS },
  '1y': { ms: 365 * DAY_MS, every: 'DAY', eventsMs: 7 * DAY_MS },
};
const SPAN_NAMES = Object.keys(SPANS) as (keyof typeof SPANS)[];
const LIVE_TICK_MS = 5 * SECOND_MS;

export function StockView() {
  const sku = useAddress().text('sku');
  return (
    <Opening find={() => findStock(sku)} lacking={NO_STOCK}>
      {(standard) => <Stock sku={sku ?? standard.sku} stillSinceMs={standard.untilMs} />}
    </Opening>
  );
}

function Stock({ sku, stillSinceMs }: { sku: string; stillSinceMs?: number }) {
  const address = useAddress();
  const location = address.text('location');
  const live = address.text('live') === 'on';
  const spanName = address.oneOf('span', SPAN_NAMES) ?? '30d';
  const span = SPANS[spanName];
  const watch = useSubscription(WATCH, live ? { sku, location } : null);
  const nowMs = useNow(live, watch.data?.inventoryChanged.at, sku);

  const chosenMs = address.instant('at');
  const frame = (atMs: number, spanMs: number) =>
    atMs + spanMs / 2 < nowMs ? atMs + spanMs / 2 : Math.max(atMs, nowMs);
  const standardMs = live ? nowMs : (stillSinceMs ?? nowMs);
  const outOfView = chosenMs !== undefined && (chosenMs > standardMs || chosenMs < standardMs - span.ms);
  const untilMs = address.instant('until') ?? (outOfView ? frame(chosenMs, span.ms) : standardMs);
  const atMs = chosenMs ?? untilMs;
  const knownAtMs = address.instant('knownAt') ?? atMs;
  const at = atMs === nowMs ? undefined : iso(atMs);

  const shown = {
    sku,
    location,
    every: span.every,
    range: { from: iso(untilMs - span.ms), to: iso(untilMs) },
  };
  const history = useQuery(HISTORY, shown);
  const stock = useQuery(STOCK, { sku, at, location }, nowMs);
  const then = useQuery(
    KNOWN_THEN,
    knownAtMs < nowMs ? { ...shown, at: iso(atMs), knownAt: iso(knownAtMs) } : null,
  );

  // Every change names the SKU, so that a link to it does not depend on what the console would open on.
  const moveTo = (ms: number | undefined, move = go) => {
    if (ms === undefined) return move({ sku, at: null, until: stillSinceMs && iso(nowMs), knownAt: null });
    const inView = ms >= untilMs - span.ms && ms <= untilMs;
    move({ sku, at: iso(ms), until: iso(inView ? untilMs : frame(ms, span.ms)), live: null });
  };
  const pan = (spans: number) => {
    const ms = Math.min(untilMs + spans * span.ms, Math.max(nowMs, untilMs));
    go({ sku, until: iso(ms), at: null, live: null });
  };
  const places = stock.value?.data.inventory.locations.flatMap((place) => place.location ?? []);

  return (
    <>
      <div className="toolbar">
        <KeyPicker subject="SKU" label="SKU" value={sku} onChange={(sku) => go({ sku })} />
        <TextField
          label="Location"
          placeholder="All"
          value={location}
          suggestions={places}
          onChange={(location) => go({ sku, location })}
        />
        <Segments
          label="Span"
          options={labelled(SPAN_NAMES, String)}
          value={spanName}
          onChange={(name) => go({ sku, span: name, until: at && iso(frame(atMs, SPANS[name].ms)), at })}
        />
        <Group label="Move" className="joined">
          <IconButton icon="back" label="Earlier" onClick={() => pan(-0.5)} />
          <IconButton icon="forward" label="Later" disabled={untilMs >= nowMs} onClick={() => pan(0.5)} />
        </Group>
        <InstantField label="Stock at" value={at ? atMs : undefined} standardMs={nowMs} onChange={moveTo} />
        <Checkbox
          role="switch"
          label="Live"
          value={live}
          onChange={(on) => go({ sku, live: on ? 'on' : null, at: null, until: null, knownAt: null })}
        />
      </div>
      {watch.failed && <Alert>The live connection was lost. Switch Live off and on to connect again.</Alert>}
      <StockChart
        {...{ sku, history, stock, then }}
        cursor={{ atMs, onMove: (ms) => moveTo(ms, adjust) }}
        knownAt={
          <InstantField
            label="Compare with what was known at"
            reset="Follow the cursor"
            value={address.instant('knownAt')}
            standardMs={atMs}
            onChange={(ms) => go({ sku, knownAt: iso(ms) })}
          />
        }
      />
      <div className="columns narrow-first">
        <StockPlaces stock={stock} />
        <StockEvents {...{ sku, location, atMs, knownAtMs }} windowMs={span.eventsMs} onPick={moveTo} />
      </div>
    </>
  );
}

/** The present, held still between changes so that rendering does not ask again. While live, it runs. */
function useNow(live: boolean, changedAt: string | undefined, sku: string): number {
  const [ticks, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(tick, LIVE_TICK_MS);
    return () => clearInterval(timer);
  }, [live]);
  return useMemo(
    () => Math.max(Date.now(), changedAt ? Date.parse(changedAt) + 1 : 0),
    [ticks, live, changedAt, sku],
  );
}
