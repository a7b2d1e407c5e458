import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client.js';

/**
 * Keeps connections busy with `request()` for some seconds, or until the promise `until` settles. With
 * `perSecond`, requests follow a timetable and their latency counts from when they were due.
 */
export async function load(server, request, { seconds = 600, connections = 32, perSecond, until } = {}) {
  const started = performance.now();
  let deadline = started + seconds * 1000;
  const end = () => (deadline = 0);
  until?.then(end, end);
  const latencies = [];
  let sent = 0;
  async function keepBusy() {
    const client = new Client(server.port);
    try {
      for (let now = performance.now(); now < deadline; now = performance.now()) {
        const due = perSecond ? started + (sent++ * 1000) / perSecond : now;
        if (due > now) await sleep(due - now);
        await client.send(request());
        latencies.push(performance.now() - due);
      }
    } finally {
      end();
      client.close();
    }
  }
  await Promise.all(Array.from({ length: connections }, keepBusy));
  const elapsed = (performance.now() - started) / 1000;
  return {
    latencies,
    seconds: elapsed,
    perSecond: latencies.length / elapsed,
    p99: percentile(latencies, 0.99),
  };
}

export const percentile = (values, share) =>
  Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

export async function timed(work) {
  const started = performance.now();
  const result = await work();
  return { ms: performance.now() - started, result };
}
