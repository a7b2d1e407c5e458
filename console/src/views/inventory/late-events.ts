import { useSession } from '../../api/session';
import { useQuery } from '../../api/use-query';
import type { Pin } from '../../charts/time-chart';
import { duration, HOUR_MS, iso, minute, MINUTE_MS, number, SECOND_MS, signed } from '../../format';
import { EVENTS, type StockEvent } from './queries';

const EVENTS_READ = 1000;
const MOST_PINS = 8;

interface Shown {
  readonly sku: string;
  readonly location?: string;
  readonly fromMs: number;
  readonly toMs: number;
}

/** The largest late moves in view, which are where "as known then" has something to show. */
export function useLateEvents(
  { sku, location, fromMs, toMs }: Shown,
  show: (fromMs: number, toMs: number) => void,
): Pin[] {
  // Whole hours, so that a live view does not ask again at every tick.
  const [from, to] = [fromMs, toMs + HOUR_MS].map((ms) => iso(Math.floor(ms / HOUR_MS) * HOUR_MS));
  const allowed = useSession().can('EVENTS_READ');
  const { value } = useQuery(EVENTS, allowed ? { sku, range: { from, to }, first: EVENTS_READ } : null);
  const late = (value?.variables.sku === sku ? value.data.events.nodes : [])
    .filter((event) => event.kind === 'stockMove' && !event.voided && latenessMs(event) > 0)
    .filter(({ body }) => !location || body.location === location)
    .sort((a, b) => Math.abs(b.body.quantity) - Math.abs(a.body.quantity));

  const pins: Pin[] = [];
  for (const event of late) {
    const atMs = Date.parse(event.at);
    const lastUnknownMs = Date.parse(event.recordedAt) - SECOND_MS;
    const crowded = pins.some((pin) => Math.abs(pin.atMs - atMs) < (toMs - fromMs) / 30);
    // Everything in an imported history is late, so only what also arrived in view is pointed out.
    if (atMs < fromMs || lastUnknownMs > toMs || crowded) continue;
    const lines = [`Recorded ${duration(latenessMs(event))} late`, summaryOf(event), minute(atMs)];
    if (pins.push({ atMs, lines, onChoose: () => show(atMs, lastUnknownMs) }) === MOST_PINS) break;
  }
  return pins.sort((a, b) => a.atMs - b.atMs);
}

/** Zero for an event recorded within a minute. */
export function latenessMs({ at, recordedAt }: StockEvent): number {
  const ms = Date.parse(recordedAt) - Date.parse(at);
  return ms < MINUTE_MS ? 0 : ms;
}

export function summaryOf({ kind, body }: StockEvent): string {
  const { quantity, from, to, state, item, event, reason } = body;
  if (kind === 'void') return `Voided ${event}${reason ? `: ${reason}` : ''}`;
  if (kind === 'itemMove') return `${item} → ${state}`;
  if (kind === 'stockCount') return `Counted ${number(quantity)} ${state}`;
  if (from && to) return `${number(quantity)} ${from} → ${to}`;
  return `${signed(to ? quantity : -quantity)} ${to ?? from}`;
}
