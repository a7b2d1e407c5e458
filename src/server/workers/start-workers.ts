import cluster, { type Worker } from 'node:cluster';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { AggregatorRegistry } from 'prom-client';
import { Refusal } from '../../engine/refusal.js';
import { DEFAULT_CACHE_BYTES } from '../../loaders/cache.js';
import type { FromWorker, ToWorker, WorkerOptions } from './messages.js';

const RESTART_MS = 1000;

/**
 * Runs several servers on one port, a process each, and replaces any that dies. They share nothing but the
 * database, just as servers on different machines do. The cache's bound is divided among them.
 */
export async function startWorkers(
  count: number,
  options: WorkerOptions,
  logger: Logger,
): Promise<{ url: string; close(): Promise<void> }> {
  cluster.setupPrimary({ exec: fileURLToPath(new URL('worker.js', import.meta.url)), args: [] });
  const metrics = new AggregatorRegistry();
  const cacheBytes = Math.floor((options.cacheBytes ?? DEFAULT_CACHE_BYTES) / count);
  const workers = new Set<Worker>();
  let stopping = false;

  function start(index: number): Promise<string> {
    const worker = cluster.fork();
    workers.add(worker);
    // A worker that cannot be told something has died, and its exit is dealt with below.
    worker.on('error', () => {});
    const own = { ...options, cacheBytes, builder: options.builder !== false && index === 0 };
    return new Promise((resolve, reject) => {
      worker.on('message', (message: FromWorker) => {
        if (message.type === 'loaded')
          tell(worker, stopping ? { type: 'stop' } : { type: 'start', options: own });
        else if (message.type === 'listening') resolve(message.url);
        else if (message.type === 'failed') reject(new Refusal('UNAVAILABLE', message.reason));
        else if (message.type === 'metrics') {
          void metrics
            .clusterMetrics()
            .catch(() => undefined)
            .then((text) => tell(worker, { type: 'metrics', text }));
        }
      });
      worker.once('exit', (code, signal) => {
        workers.delete(worker);
        reject(new Refusal('UNAVAILABLE', 'A worker ended as it was starting.'));
        if (stopping) return;
        logger.warn({ worker: worker.process.pid, code, signal }, 'a worker ended, and will be replaced');
        setTimeout(
          () => stopping || void start(index).catch((err) => logger.error({ err }, 'a worker did not start')),
          RESTART_MS,
        );
      });
    });
  }

  async function close(): Promise<void> {
    stopping = true;
    for (const worker of workers) tell(worker, { type: 'stop' });
    await Promise.all([...workers].map((worker) => new Promise((ended) => worker.once('exit', ended))));
  }

  try {
    const [url] = await Promise.all(Array.from({ length: count }, (_, index) => start(index)));
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  }
}

const tell = (worker: Worker, message: ToWorker) => void worker.send(message);
