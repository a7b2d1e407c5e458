import { adjust, go, useAddress, type Changes } from '../../address';
import { useQuery, useSubscription } from '../../api/use-query';
import { iso } from '../../format';
import { Checkbox, Group, labelled, Segments, TextField } from '../../ui/fields';
import { IconButton } from '../../ui/icon';
import { KeyPicker } from '../../ui/key-picker';
import { Alert } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { InstantField } from '../../ui/time-fields';
import { useLateEvents } from './late-events';
import { findStock, HISTORY, KNOWN_THEN, NO_STOCK, STOCK, WATCH } from './queries';
import { StockChart } from './stock-chart';
import { StockEvents } from './stock-events';
import { StockPlaces } from './stock-places';
import { SPAN_NAMES, timeFrame, useNow } from './time-frame';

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
  const watch = useSubscription(WATCH, live ? { sku, location } : null);
  const nowMs = useNow(live, watch.data?.inventoryChanged.at, `${address.text('until') === 'now'} ${sku}`);
  const frame = timeFrame(address, nowMs, stillSinceMs);
  const { span, fromMs, toMs, atMs, isNow } = frame;
  const knownAtMs = address.instant('knownAt') ?? atMs;

  const shown = { sku, location, every: span.every, range: { from: iso(fromMs), to: iso(toMs) } };
  const history = useQuery(HISTORY, shown);
  const stock = useQuery(STOCK, { sku, at: isNow ? undefined : iso(atMs), location }, nowMs);
  const then = useQuery(
    KNOWN_THEN,
    knownAtMs < nowMs ? { ...shown, at: iso(atMs), knownAt: iso(knownAtMs) } : null,
  );

  // Every change names the SKU, so that a link does not depend on what the console would open on.
  const change = (changes: Changes) => go({ sku, ...changes });
  const moveTo = (ms: number | undefined) => change(frame.moveCursor(ms));
  const pins = useLateEvents({ sku, location, fromMs, toMs }, (...ends) => change(frame.closeIn(...ends)));

  return (
    <>
      <div className="toolbar">
        <KeyPicker subject="SKU" label="SKU" value={sku} onChange={(sku) => change({ sku })} />
        <TextField
          label="Location"
          placeholder="All"
          value={location}
          suggestions={stock.value?.data.inventory.locations.flatMap((place) => place.location ?? [])}
          onChange={(location) => change({ location })}
        />
        <Segments
          label="Span"
          options={labelled(SPAN_NAMES, String)}
          value={frame.spanName}
          onChange={(name) => change(frame.zoom(name))}
        />
        <Group label="Move" className="joined">
          <IconButton icon="back" label="Earlier" onClick={() => change(frame.pan(-0.5))} />
          <IconButton
            icon="forward"
            label="Later"
            disabled={toMs >= nowMs}
            onClick={() => change(frame.pan(0.5))}
          />
        </Group>
        <InstantField
          label="Stock at"
          value={isNow ? undefined : atMs}
          standardMs={nowMs}
          onChange={moveTo}
        />
        <Checkbox
          role="switch"
          label="Live"
          value={live}
          onChange={(on) => change({ ...frame.moveCursor(undefined), live: on ? 'on' : null })}
        />
      </div>
      {watch.failed && <Alert>The live connection was lost. Switch Live off and on to connect again.</Alert>}
      <StockChart
        {...{ sku, history, stock, then }}
        cursor={{ atMs, pins, onMove: (ms) => adjust({ sku, ...frame.moveCursor(ms) }) }}
        knownAt={
          <InstantField
            label="As known at"
            reset="Follow cursor"
            value={address.instant('knownAt')}
            standardMs={atMs}
            onChange={(ms) => change({ knownAt: iso(ms) })}
          />
        }
      />
      <div className="columns narrow-first">
        <StockPlaces stock={stock} />
        <StockEvents {...{ sku, location, atMs, knownAtMs }} before={span.events} onPick={moveTo} />
      </div>
    </>
  );
}
