import assert from 'node:assert/strict';
import { askFences, fleetWorld } from '../data/trucks.js';
import { timed } from '../harness/load.js';

export const onlyWhenNamed = true;

/** A new server learns every fence, with a thousand pings for each location. */
export default async function (bench) {
  const times = [];
  for (const locations of [500, 5000]) {
    const world = fleetWorld(bench.scaled(locations));
    const data = await bench.dataset(`trucks_${locations}`, (empty) => empty.record(world.events()));
    await data.database.query('TRUNCATE fences');
    const server = await bench.serve(data);
    const { ms, result } = await timed(() => askFences(server, world.yards, 'status geometry'));
    assert(result.filter(({ status }) => status === 'LEARNED').length > 0.95 * result.length);
    const work = `\`geofence\`, learning ${locations.toLocaleString('en')} locations`;
    bench.figure({ work, value: ms, unit: 'ms' });
    bench.figure({
      work: `${work}, the server's memory`,
      value: server.residentMegabytes(),
      unit: 'MB',
      atMost: 1000,
    });
    times.push(ms);
    await server.stop();
  }
  bench.figure({
    work: '`geofence`, time for ten times the locations and pings',
    value: times[1] / times[0],
    unit: '×',
    atMost: 12,
  });
}
