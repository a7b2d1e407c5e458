import { LONGEST_OPEN_MS } from '../../../../src/engine/saturation/spans';
import { clock, duration, HOUR_MS, percent, workTime } from '../../format';
import { Legend } from '../../ui/figures';
import { tip } from '../../ui/tips';
import type { Order, ShopperDay } from './queries';

/** Shifts and orders as bars in time, above the hourly saturation that they add up to, on one axis. */
export function DayChart({ worked: { hours, orders, shifts } }: { worked: ShopperDay }) {
  const fromMs = Date.parse(hours[0].start);
  const toMs = Date.parse(hours.at(-1)!.end);
  const shareAt = (ms: number) => Math.min(1, Math.max(0, (ms - fromMs) / (toMs - fromMs)));
  const placed = (start: string, endMs: number) => {
    const left = shareAt(Date.parse(start));
    return { left: percent(left, 3), width: percent(shareAt(endMs) - left, 3) };
  };
  const count = Math.round((toMs - fromMs) / HOUR_MS);
  const ticks = Array.from({ length: count + 1 }, (_, nth) => fromMs + nth * HOUR_MS);

  return (
    <>
      <div className="scrolls">
        <div className="day-chart" style={{ minWidth: 66 + count * 36 }}>
          <div className="hour-lines" aria-hidden>
            {ticks.map((ms) => (
              <span key={ms} style={{ left: percent(shareAt(ms), 3) }}>
                {clock(ms)}
              </span>
            ))}
          </div>
          <h3>Shifts</h3>
          <div className="lane">
            {shifts.length === 0 && <span className="note">None</span>}
            {shifts.map(({ start, end }, nth) => (
              <div
                key={nth}
                role="img"
                className="span shift"
                style={placed(start, Date.parse(end))}
                {...tip('Shift', `${clock(start)} to ${clock(end)}`)}
              >
                {clock(start)} – {clock(end)}
              </div>
            ))}
          </div>
          <h3>Orders</h3>
          <div>
            {lanesOf(orders).map((lane, nth) => (
              <div key={nth} className="lane">
                {lane.map((order) => (
                  <div
                    key={order.order}
                    role="img"
                    tabIndex={0}
                    className={order.end ? 'span order' : 'span order open'}
                    style={placed(order.start, endOf(order))}
                    {...tip(...describe(order))}
                  />
                ))}
              </div>
            ))}
          </div>
          <h3>Hours</h3>
          <div className="hour-bars">
            {hours.map(({ start, end, saturation, workedMinutes, batchedMinutes }) => (
              <div
                key={start}
                role="img"
                tabIndex={0}
                style={placed(start, Date.parse(end))}
                {...tip(
                  `${clock(start)} to ${clock(end)}`,
                  `${workTime(workedMinutes)} worked (${percent(saturation)})`,
                  `${workTime(batchedMinutes)} batched`,
                )}
              >
                <span className="bar" style={{ height: percent(saturation, 1) }}>
                  <b>{percent(saturation)}</b>
                  <i style={{ height: percent(workedMinutes && batchedMinutes / workedMinutes, 1) }} />
                </span>
              </div>
            ))}
          </div>
        </div>
      </div>
      <Legend
        items={[
          ['Shift', 'muted', 'wash'],
          ['Worked, with overlaps counted once', 'accent-soft', 'solid'],
          ['Of which batched', 'accent', 'solid'],
          orders.some(({ end }) => !end) && ['No end yet', 'amber', 'solid'],
        ]}
      />
    </>
  );
}

const endOf = ({ start, end }: Order) =>
  end ? Date.parse(end) : Math.min(Date.now(), Date.parse(start) + LONGEST_OPEN_MS);

const describe = ({ order, role, start, end }: Order) => [
  `Order ${order}${role ? ` (${role})` : ''}`,
  end
    ? `${clock(start)} to ${clock(end)}, ${duration(Date.parse(end) - Date.parse(start))}`
    : `From ${clock(start)}, with no end yet`,
];

/** Orders that overlap go in separate lanes, and no more lanes are used than that needs. */
function lanesOf(orders: Order[]): Order[][] {
  const lanes: Order[][] = [];
  for (const order of orders.toSorted((a, b) => Date.parse(a.start) - Date.parse(b.start))) {
    const free = lanes.find((lane) => endOf(lane.at(-1)!) <= Date.parse(order.start));
    if (free) free.push(order);
    else lanes.push([order]);
  }
  return lanes;
}
