import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { FENCE, yardWorld } from '../data/trucks.js';
import { load, timed } from '../harness/load.js';

const OTHER_QUERY = { query: '{ inventory(sku: "A") { available } }' };
const WORK = '`geofence`, 1,000,000 pings';

/** A yard at the cap on pings, learned by a new server while it answers other queries. */
export default async function (bench) {
  if (!bench.wants(WORK)) return;
  const pings = bench.scaled(1_000_000);
  const data = await bench.dataset('huge_yard', (empty) => empty.record(yardWorld(1.02 * pings).events()));
  const server = await bench.serve(data);
  await load(server, () => OTHER_QUERY, { seconds: 1, connections: 4 });

  const learn = (epsMeters) => timed(() => server.ask(FENCE, { location: 'yard', settings: { epsMeters } }));
  const learning = learn(49).then(async (cold) => [cold, await learn(51)]);
  const { p99 } = await load(server, () => OTHER_QUERY, { connections: 8, perSecond: 200, until: learning });
  const [cold, warm] = await learning;
  assert(cold.result.geofence.evidence.pings >= pings, 'The yard has too few pings.');

  bench.figure({ work: `${WORK}, cold`, value: cold.ms, unit: 'ms' });
  bench.figure({ work: `${WORK}, new settings`, value: warm.ms, unit: 'ms' });
  bench.figure({ work: `${WORK}, p99 of other queries meanwhile`, value: p99, unit: 'ms', atMost: 50 });
  bench.figure({
    work: `${WORK}, the server's peak memory`,
    value: peakMegabytes(server.pid),
    unit: 'MB',
    atMost: 300,
  });
}

/** Linux's high-water mark, which no sampling can miss. */
const peakMegabytes = (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
