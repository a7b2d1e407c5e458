import { DateTime } from 'luxon';

const MINUTE = 60_000;
const QUARTER = 15 * MINUTE;
const HOUR = 60 * MINUTE;

/** The orders and shifts that hold, given one shopper's facts in log order. */
export function replay(facts) {
  const spanOf = ({ at, body }) => ({ start: at, end: body.end ?? null, role: body.role ?? null });
  const ids = new Set(facts.filter(({ kind }) => kind === 'order').map(({ body }) => body.order));
  const orders = [...ids].map((order) => {
    const versions = facts.filter(({ body }) => body.order === order);
    return { order, ...spanOf(versions.findLast(({ body }) => body.end != null) ?? versions.at(-1)) };
  });
  return {
    orders: orders.sort((a, b) => a.start - b.start || (a.order < b.order ? -1 : 1)),
    shifts: facts
      .filter(({ kind }) => kind === 'shift')
      .map(spanOf)
      .sort((a, b) => a.start - b.start || a.end - b.end),
  };
}

/** The clock hours of some days, found by reading Luxon's clock every quarter of an hour. */
export function clockHours(dates, zone) {
  const hours = new Map();
  const last = Date.parse(dates.at(-1)) + 48 * HOUR;
  for (let start = Date.parse(dates[0]) - 24 * HOUR; start < last; start += QUARTER) {
    const local = DateTime.fromMillis(start, { zone });
    const [date, key] = [local.toISODate(), local.toFormat('yyyy-MM-dd HH ZZ')];
    if (!dates.includes(date)) continue;
    if (!hours.has(key)) hours.set(key, { date, hour: local.hour, start });
    hours.get(key).end = start + QUARTER;
  }
  return [...hours.values()];
}

/** Cuts one day at every instant where anything changes, and asks of each piece what covers it. */
export function slowDay(facts, hours, { role, clockMs }, cuts = []) {
  const [dayStart, dayEnd] = [hours[0].start, hours.at(-1).end];
  const endOf = ({ start, end }) => end ?? Math.max(start, Math.min(clockMs, start + 12 * HOUR));
  const touches = (span) => span.start < dayEnd && (endOf(span) > dayStart || span.start >= dayStart);
  const held = replay(facts);
  const orders = held.orders.filter((order) => touches(order) && (role == null || order.role === role));
  const shifts = held.shifts.filter(
    (shift) => touches(shift) && (role == null || (shift.role ?? role) === role),
  );
  const instants = [...orders, ...shifts, ...hours].flatMap((span) => [span.start, endOf(span)]);
  const edges = [...new Set([...instants, ...cuts])]
    .filter((instant) => instant >= dayStart && instant <= dayEnd)
    .sort((a, b) => a - b);
  const pieces = edges.slice(0, -1).map((start, index) => {
    const covers = (span) => span.start <= start && start < endOf(span);
    const depth = orders.filter(covers).length;
    const [worked, batched, shift] = [depth > 0, depth > 1, shifts.some(covers)];
    return { start, ms: edges[index + 1] - start, hour: hours.find(covers), worked, batched, shift };
  });
  const scheduled = pieces.some(({ shift }) => shift);
  for (const piece of pieces) {
    piece.available = scheduled
      ? piece.shift
      : pieces.some(({ hour, worked }) => worked && hour === piece.hour);
  }
  const totals = sum(pieces);
  const figures = {
    workedMinutes: totals.worked / MINUTE,
    batchedMinutes: totals.batched / MINUTE,
    availableMinutes: totals.available / MINUTE,
    availableFrom: scheduled ? 'SHIFTS' : 'ACTIVE_HOURS',
    saturation: totals.available ? totals.worked / totals.available : null,
    provisional: orders.some(({ end }) => end === null),
    orders,
    shifts: shifts.map(({ start, end }) => ({ start, end })),
    hours: hours.flatMap(({ hour, start, end }) => {
      const { worked, batched, shift } = sum(pieces.filter((piece) => piece.hour.start === start));
      if (worked + shift === 0) return [];
      const [workedMinutes, batchedMinutes, shiftMinutes] = [
        worked / MINUTE,
        batched / MINUTE,
        shift / MINUTE,
      ];
      return {
        hour,
        start,
        end,
        workedMinutes,
        batchedMinutes,
        shiftMinutes,
        saturation: worked / (end - start),
      };
    }),
  };
  return { figures, pieces };
}

/** `shoppers` holds each shopper's facts, and `hours` covers every day that the edges touch. */
export function slowFleet(shoppers, hours, terms, edges) {
  const days = [...new Set(hours.map(({ date }) => date))].map((day) =>
    hours.filter(({ date }) => date === day),
  );
  const pieces = shoppers.map((facts) => days.flatMap((day) => slowDay(facts, day, terms, edges).pieces));
  return edges.slice(0, -1).map((start, index) => {
    const end = edges[index + 1];
    const inside = pieces.map((own) => own.filter((piece) => piece.start >= start && piece.start < end));
    const { worked, available, shift } = sum(inside.flat());
    return {
      start,
      end,
      shoppersWorking: inside.filter((own) => own.some((piece) => piece.worked)).length,
      workedMinutes: worked / MINUTE,
      availableMinutes: available / MINUTE,
      shiftMinutes: shift / MINUTE,
      saturation: available ? worked / available : null,
    };
  });
}

function sum(pieces) {
  const of = (name) => pieces.reduce((total, piece) => total + (piece[name] ? piece.ms : 0), 0);
  return { worked: of('worked'), batched: of('batched'), shift: of('shift'), available: of('available') };
}
