import type { Piscina } from 'piscina';

/** Always the compiled files, also when this module runs from source. */
const FILES = {
  learn: new URL('../../../dist/engine/geofence/learn.js', import.meta.url),
  readAndLearn: new URL('../../../dist/loaders/geofence/read-and-learn.js', import.meta.url),
};

const OPTIONS = {
  minThreads: 0,
  maxThreads: 4,
  idleTimeout: 60_000,
  // Almost all garbage here dies young, and the default would let it take 48 MB a thread.
  resourceLimits: { maxYoungGenerationSizeMb: 12 },
  // An idle thread that blocks on its queue could not finish closing its connection.
  atomics: 'disabled',
} as const;

let threads: Promise<Piscina> | undefined;

/**
 * Calls the function of that name in a worker thread, to which the columns move without a copy. Threads start
 * on first use, end when idle, and never keep the process alive.
 */
export async function inThread<Result>(
  name: keyof typeof FILES,
  argument: unknown,
  columns: ArrayBufferView[] = [],
): Promise<Result> {
  threads ??= import('piscina').then(({ Piscina }) => new Piscina(OPTIONS));
  const transferList = columns.map(({ buffer }) => buffer as ArrayBuffer);
  return (await threads).run(argument, { name, filename: FILES[name].href, transferList }) as Promise<Result>;
}
