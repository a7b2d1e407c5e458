import { AggregatorRegistry } from 'prom-client';
import { Refusal } from '../../engine/refusal.js';
import { connect } from '../../store/database.js';
import { tuneCollector } from '../tune-collector.js';
import { startServer } from '../server.js';
import type { FromWorker, ToWorker, WorkerOptions } from './messages.js';

// A terminal or a service manager signals every process of the group. The primary says when to stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

tuneCollector();
const stop = told('stop');
const start = Promise.race([told('start'), stop]);
await tell({ type: 'loaded' });
const first = await start;
try {
  if (first.type === 'start') await serve(first.options);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  await tell({ type: 'failed', reason: error.message });
  process.exitCode = 1;
}
process.exit();

async function serve({ databaseUrl, poolSize, ...options }: WorkerOptions): Promise<void> {
  const database = await connect(databaseUrl, { poolSize });
  let asking: Promise<string> | undefined;
  const server = await startServer(
    { ...options, database },
    () => (asking ??= everyonesMetrics().finally(() => (asking = undefined))),
  );
  server.services.metrics.watchProcess();
  AggregatorRegistry.setRegistries(server.services.metrics.registry);
  // Making one is what has this process answer the primary's calls for its metrics.
  new AggregatorRegistry();
  await tell({ type: 'listening', url: server.url });
  await stop;
  await server.close();
  await database.close();
}

async function everyonesMetrics(): Promise<string> {
  const [{ text }] = await Promise.all([told('metrics'), tell({ type: 'metrics' })]);
  if (text === undefined)
    throw new Refusal('UNAVAILABLE', 'A worker did not report its metrics; try again shortly.');
  return text;
}

function tell(message: FromWorker): Promise<unknown> {
  return new Promise((sent) => process.send!(message, sent));
}

function told<Type extends ToWorker['type']>(type: Type): Promise<Extract<ToWorker, { type: Type }>> {
  return new Promise((resolve) => {
    process.on('message', function listen(message: Extract<ToWorker, { type: Type }>) {
      if (message.type !== type) return;
      process.off('message', listen);
      resolve(message);
    });
  });
}
