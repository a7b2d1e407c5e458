import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Always the compiled file, also when this module runs from source. */
const THREAD = new URL('../../dist/jobs/builder-thread.js', import.meta.url);
const RESTART_MS = 5000;
const PATIENCE_MS = 3000;

/** Keeps every organisation's derived data up to date, in a thread of its own so that no request waits for it. */
export function startBuilder(
  databaseUrl: string,
  onError: (error: Error) => void,
): { stop(): Promise<void> } {
  let worker: Worker | undefined;
  let restart: NodeJS.Timeout | undefined;
  const restartLater = () => {
    worker = undefined;
    restart = setTimeout(start, RESTART_MS);
  };
  function start() {
    worker = new Worker(THREAD, { workerData: databaseUrl });
    worker.on('message', onError).on('error', onError).on('exit', restartLater);
  }
  start();

  return {
    async stop() {
      clearTimeout(restart);
      const stopping = worker?.off('exit', restartLater);
      if (!stopping) return;
      const impatience = setTimeout(() => void stopping.terminate(), PATIENCE_MS);
      stopping.postMessage('stop');
      await once(stopping, 'exit').catch(onError);
      clearTimeout(impatience);
    },
  };
}
