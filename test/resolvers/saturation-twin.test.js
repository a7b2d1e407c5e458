import fc from 'fast-check';
import { Random } from '../../src/engine/random.js';
import { TIMESHEET } from '../../src/engine/saturation/timesheet.js';
import { WORK_LOG } from '../../src/engine/saturation/work-log.js';
import { foldSnapshots } from '../../src/jobs/fold-snapshots.js';
import { RECENT_EVENTS } from '../../src/loaders/saturation/timesheets.js';
import { histories, PLACES } from '../engine/saturation/histories.js';
import { slowDay, slowFleet } from '../engine/saturation/slow-twin.js';
import { useWorlds } from '../support/world.js';

const newWorld = useWorlds();
const SHOPPERS = ['ada', 'bruno'];
// Tiny steps, so that a short history has many snapshots and the builder is often cut short.
const STEP = { positions: 15, keys: 1, facts: 7, windows: 2, floor: 1 };
const derivations = [TIMESHEET, WORK_LOG].map((fold) => foldSnapshots(fold, STEP));

const QUERY = `query ($date: LocalDate!, $range: Range!, $zone: TimeZone, $role: String, $knownAt: Mark) {
  saturation(shopper: "ada", date: $date, timeZone: $zone, role: $role, knownAt: $knownAt) {
    workedMinutes batchedMinutes availableMinutes availableFrom saturation provisional
    hours { hour start end workedMinutes batchedMinutes shiftMinutes saturation }
    orders { order start end role } shifts { start end }
  }
  fleetSaturation(range: $range, timeZone: $zone, role: $role, knownAt: $knownAt) {
    start end shoppersWorking workedMinutes availableMinutes shiftMinutes saturation
  }
}`;

const iso = (ms) => new Date(ms).toISOString();
const withIsoTimes = (value) =>
  JSON.parse(
    JSON.stringify(value, (name, part) => (/^(start|end)$/.test(name) && part !== null ? iso(part) : part)),
  );

function randomLog(random, place, seed) {
  const facts = fc.sample(histories(place), { seed, numRuns: 8 }).flat();
  return facts.map(({ kind, at, body }, index) => {
    const id = `e${index}`;
    if (random.chance(0.15)) return { id, void: { event: `e${random.integer(0, index + 8)}` } };
    return { id, [kind]: { shopper: random.pick(SHOPPERS), start: at, ...body } };
  });
}

function expected(log, { hours }, { date, role }) {
  const voided = new Set(log.map((event) => event.void?.event));
  const shoppers = SHOPPERS.map((shopper) =>
    log
      .filter((event) => !voided.has(event.id) && (event.order ?? event.shift)?.shopper === shopper)
      .map(({ order, shift }) => ({
        kind: order ? 'order' : 'shift',
        at: (order ?? shift).start,
        body: order ?? shift,
      })),
  );
  const day = hours.filter((hour) => hour.date === date);
  const terms = { role, clockMs: Infinity };
  return withIsoTimes({
    saturation: slowDay(shoppers[0], day, terms).figures,
    fleetSaturation: slowFleet(shoppers, day, terms, [day[0].start, ...day.map(({ end }) => end)]),
  });
}

describe.each(['never', 'sometimes', 'always'])('when the builder %s runs', (habit) => {
  test.each([1, 2, 4])('every answer at every mark equals a replay (seed %i)', async (seed) => {
    const [random, place] = [new Random(seed), PLACES[seed]];
    const log = randomLog(random, place, seed);
    const first = await newWorld();
    const servers = [first, first.another({ cacheBytes: 4000 })];
    const marks = [];
    async function compare(server, { knownAt, known }) {
      const day = random.integer(0, 1);
      const question = { date: place.dates[day], role: random.pick([undefined, undefined, 'picker']) };
      const range = { from: place.dates[day], to: place.dates[day + 1] };
      const answer = await server.ask(QUERY, { ...question, range, zone: place.zone, knownAt });
      expect(answer).toEqual(expected(log.slice(0, known), place, question));
    }

    for (let length = 0; length < log.length;) {
      const batch = log.slice(length, (length += random.integer(1, 10)));
      marks.push({ knownAt: await random.pick(servers).record(batch), known: length });
      if (habit === 'always' || (habit === 'sometimes' && random.chance(0.4))) {
        await first.build({
          derivations,
          onStep: () => habit === 'always' || random.chance(0.8),
        });
      }
      for (const server of [...servers, first.another()])
        await compare(server, random.chance(0.4) ? random.pick(marks) : { known: length });
    }

    // Once the log has moved far on, the same marks are answered from work logs.
    await first.record(Array(RECENT_EVENTS + 1).fill({ stockMove: { sku: 'a', at: 0, quantity: 1 } }));
    for (const mark of marks) for (const server of [...servers, first.another()]) await compare(server, mark);

    for (const snapshots of derivations) {
      for await (const difference of snapshots.verify(first.database, first.org)) throw new Error(difference);
    }
    const stored = await first.database.query('SELECT key FROM snapshots WHERE org = $1', [first.org]);
    expect(stored).toHaveLength(habit === 'never' ? 0 : SHOPPERS.length * derivations.length);
  });
});
