import type { EventInput } from '../engine/log/event-input.js';
import type { Random } from '../engine/random.js';
import { clockHourAt } from '../engine/time/buckets.js';
import { dayNumberAt, instantOfWallClock } from '../engine/time/calendar.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type Interval } from '../engine/time/instant.js';
import { DEMO_ZONE, type DemoEvent, type DemoSource } from './source.js';

const DAYS = 28;
const NAMES = `ada bruno chiara dario elena fabio giulia hamid irene jacopo karim lucia
  marco nadia omar paola quirino rosa sergio teresa ugo vera walter zeno`.split(/\s+/);
const CITIES = ['milan', 'milan', 'bologna', 'turin'];

/** Start and end on the local clock. The night shift runs past midnight. */
const ROTAS = [
  [8, 14],
  [11, 19],
  [15, 22],
  [9, 17],
  [18, 25],
];

/** The chance that a free shopper is offered an order within ten minutes, by hour: lunch and dinner peak. */
const DEMAND = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 5, 8, 6, 1, 1, 2, 4, 8, 9, 6, 2, 1, 1].map((n) => n / 10);

interface Shopper {
  readonly shopper: string;
  readonly role: string;
}

type Emit = (arrivedMs: number, event: Omit<EventInput, 'id'>) => string;

/** A delivery fleet in three cities. Employees have shifts and freelancers none; `ada` works every day. */
export const saturationDemo: DemoSource = (random, nowMs) => {
  const events: DemoEvent[] = [];
  const emit: Emit = (arrivedMs, event) => {
    const id = `work-${events.length + 1}`;
    events.push({ input: { id, ...event }, arrivedMs });
    return id;
  };
  const today = dayNumberAt(nowMs, DEMO_ZONE);
  NAMES.forEach((shopper, index) => {
    const role = index % 3 === 1 ? 'driver' : 'picker';
    const employee = index % 7 < 5;
    const attributes = [
      { name: 'city', value: CITIES[index % CITIES.length] },
      { name: 'contract', value: employee ? 'employee' : 'freelance' },
    ];
    emit(nowMs - (DAYS + 2) * DAY_MS, { describe: { subject: 'SHOPPER', key: shopper, attributes } });
    for (let day = today - DAYS; day <= today; day++) {
      if (index > 0 && random.chance(employee ? 0.25 : 0.45)) continue;
      const [start, end] = ROTAS[index % ROTAS.length].map(
        (hour) => instantOfWallClock(day * DAY_MS + hour * HOUR_MS, DEMO_ZONE).ms,
      );
      if (employee) emit(start - DAY_MS, { shift: { shopper, start, end } });
      work(random, emit, { shopper, role }, { start, end }, () => `A${10_000 + events.length}`);
    }
  });
  return events;
};

/** Takes orders as they come, and at busy times a second one before the first is done. */
function work(random: Random, emit: Emit, shopper: Shopper, hours: Interval, nextOrder: () => string): void {
  for (let at = hours.start + random.integer(0, 600) * SECOND_MS; at < hours.end - 15 * MINUTE_MS;) {
    const demand = DEMAND[clockHourAt(at, DEMO_ZONE)];
    const size = !random.chance(demand) ? 0 : random.chance(demand / 2) ? 2 : 1;
    let free = at;
    for (let nth = 0; nth < size; nth++) {
      const start = at + nth * random.integer(180, 900) * SECOND_MS;
      const end = start + random.integer(20 * 60, 55 * 60) * SECOND_MS;
      report(random, emit, { ...shopper, order: nextOrder(), start, end });
      free = Math.max(free, end);
    }
    at = free + random.integer(120, size > 0 ? 420 : 1000) * SECOND_MS;
  }
}

/** A phone reports the start and then the end. Some ends come hours late, and a few orders are withdrawn. */
function report(random: Random, emit: Emit, order: Shopper & Interval & { order: string }): void {
  const opened = emit(order.start + SECOND_MS, { order: { ...order, end: undefined } });
  if (random.chance(0.01)) {
    emit(order.end, { void: { event: opened, reason: 'Assigned to the wrong shopper' } });
    return;
  }
  const lateMs = random.chance(0.03) ? random.integer(20, 300) * MINUTE_MS : SECOND_MS;
  emit(order.end + lateMs, { order: { ...order } });
}
