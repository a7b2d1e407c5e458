import { median, timed } from './load.js';
import { figure } from './results.js';

const KEYS = 1000;

/**
 * How much longer a key's first read takes in the second data set than in the first. Each side is
 * `{ data, keys }`, and `variables(index)` asks about one of its keys. They are spread evenly and read once.
 */
export async function coldGrowth(bench, { field, sizes, sides, query, variables }) {
  const servers = [await bench.serve(sides[0].data), await bench.serve(sides[1].data)];
  const times = [[], []];
  for (let nth = 0; nth < KEYS; nth++) {
    for (const [side, { keys }] of sides.entries()) {
      const asked = variables(Math.floor((keys * nth) / KEYS));
      times[side].push((await timed(() => servers[side].ask(query, asked))).ms);
    }
  }
  await Promise.all(servers.map((server) => server.stop()));
  const [small, large] = times.map(median);
  const work = `Cold \`${field}\` at ${sizes[1]} (${figure(large)} ms) over ${sizes[0]}`;
  bench.figure({ work, value: large / small, unit: 'times', atMost: 2 });
}

/** Reports the most memory that a server holds while `during` runs. */
export async function peakMemory(bench, work, server, during) {
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, server.residentMegabytes())), 200);
  await during().finally(() => clearInterval(watch));
  bench.figure({ work, value: peak, unit: 'MB', atMost: 1000 });
}
