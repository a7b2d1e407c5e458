// Inventory as plainly as it can be written: sort the whole log and replay it for every question.

/** `log` is `EventInput`s in log order, with instants in milliseconds. */
export function standing(log) {
  const voided = new Set(log.filter((event) => event.void).map((event) => event.void.event));
  return log.filter((event) => !event.void && !voided.has(event.id));
}

export function replay(log, sku, at) {
  const cells = new Map();
  const items = new Map();
  const moves = [];
  const name = (location, state) => JSON.stringify([location ?? null, state]);
  const add = (cell, quantity) => cell && cells.set(cell, (cells.get(cell) ?? 0) + quantity);
  const move = (at, from, to, quantity) => {
    add(from, -quantity);
    add(to, quantity);
    moves.push({ at, from, to, quantity });
  };
  const events = standing(log)
    .map((event) => ({ ...event, fields: event.stockMove ?? event.stockCount ?? event.itemMove }))
    .filter(({ fields }) => fields?.sku === sku && fields.at <= at)
    .sort((a, b) => a.fields.at - b.fields.at);
  for (const { fields, stockMove, stockCount } of events) {
    const { at, location, quantity, from, state, item } = fields;
    if (stockCount) cells.set(name(location, state ?? 'available'), quantity);
    else if (stockMove) {
      const to = fields.to ?? (from ? undefined : 'available');
      move(at, from && name(location, from), to && name(location, to), quantity);
    } else {
      const before = items.get(item);
      const now = { state, location: location ?? before?.location ?? null, since: at };
      if (before?.state === now.state && before.location === now.location) continue;
      move(at, before && name(before.location, before.state), name(now.location, state), 1);
      items.set(item, now);
    }
  }
  return { cells: [...cells].map(([cell, quantity]) => [...JSON.parse(cell), quantity]), items, moves };
}

const nullsLast = (a, b) => (a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -1 : 1);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export function inventory(log, sku, at, location) {
  const cells = replay(log, sku, at).cells.filter(
    (cell) => cell[2] !== 0 && (!location || cell[0] === location),
  );
  const summary = (some) => {
    const total = (state) => sum(some.filter((cell) => cell[1] === state).map((cell) => cell[2]));
    const states = [...new Set(some.map((cell) => cell[1]))]
      .sort()
      .map((state) => ({ state, quantity: total(state) }));
    return { available: total('available'), states: states.filter(({ quantity }) => quantity !== 0) };
  };
  const places = [...new Set(cells.map((cell) => cell[0]))].sort(nullsLast);
  const locations = places.map((place) => ({
    location: place,
    ...summary(cells.filter((cell) => cell[0] === place)),
  }));
  return { ...summary(cells), locations };
}

export function flows(log, sku, fromMs, toMs, location) {
  const stateOf = (cell) =>
    cell && (!location || JSON.parse(cell)[0] === location) ? JSON.parse(cell)[1] : null;
  const totals = [];
  for (const move of replay(log, sku, toMs).moves.filter(
    ({ at, quantity }) => at > fromMs && quantity !== 0,
  )) {
    const [from, to] = (move.quantity > 0 ? [move.from, move.to] : [move.to, move.from]).map(stateOf);
    if (from === null && to === null) continue;
    const total = totals.find((each) => each.from === from && each.to === to);
    if (total) total.quantity += Math.abs(move.quantity);
    else totals.push({ from, to, quantity: Math.abs(move.quantity) });
  }
  return totals.sort((a, b) => nullsLast(a.from, b.from) || nullsLast(a.to, b.to));
}

/** Stock can change only at an event's instant, so asking at each of those sees every value. */
export function history(log, sku, edges, location) {
  const value = (at) => inventory(log, sku, at, location).available;
  const times = log.map((event) => (event.stockMove ?? event.stockCount ?? event.itemMove)?.at);
  const instants = (start, end) =>
    [start, ...new Set(times.filter((at) => at > start && at < end))].sort((a, b) => a - b);
  const buckets = edges.slice(1).map((end, index) => {
    const values = instants(edges[index], end).map(value);
    return { open: values[0], close: values.at(-1), min: Math.min(...values), max: Math.max(...values) };
  });
  const stockOuts = [];
  const all = instants(edges[0], edges.at(-1));
  for (const [index, start] of all.entries()) {
    if (value(start) > 0) continue;
    const end = all[index + 1] ?? edges.at(-1);
    if (stockOuts.at(-1)?.end === start) stockOuts.at(-1).end = end;
    else stockOuts.push({ start, end });
  }
  const length = edges.at(-1) - edges[0];
  return {
    buckets,
    stockOuts,
    inStockShare: (length - sum(stockOuts.map(({ start, end }) => end - start))) / length,
  };
}
