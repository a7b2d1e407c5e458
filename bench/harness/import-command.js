import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { timed } from './load.js';
import { BIN } from './processes.js';

const PEAK_MEMORY = new URL('peak-memory.js', import.meta.url).href;

/** Imports a file of stock moves with the command, without snapshots, and gives its time and its peak memory. */
export async function importMoves(data, path, ...flags) {
  const node = ['--import', PEAK_MEMORY, ...(process.env.BENCH_NODE_FLAGS?.split(' ') ?? [])];
  const words = ['import', path, '--as', 'stockMove', '--no-build', '--database-url', data.url, ...flags];
  const { ms, result } = await timed(() => promisify(execFile)(process.execPath, [...node, BIN, ...words]));
  return { ms, megabytes: Number(/peak kilobytes: (\d+)/.exec(result.stderr)[1]) / 1024 };
}

/** The log must hold what the bare table does. */
export async function assertSameMoves(data) {
  const [ours] = await data.sql(
    `SELECT count(*), sum(hashtext(key || at_ms || (body ->> 'quantity'))) FROM events`,
  );
  const [theirs] = await data.sql(
    'SELECT count(*), sum(hashtext(sku || (extract(epoch FROM at) * 1000)::bigint || quantity)) FROM bare',
  );
  assert.deepEqual(ours, theirs);
}
