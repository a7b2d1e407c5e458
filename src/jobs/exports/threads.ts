import type { Piscina } from 'piscina';
import type { Outcome, Task } from './thread.js';

/** Always the compiled file, also when this module runs from source. */
const THREAD = new URL('../../../dist/jobs/exports/thread.js', import.meta.url);
const IDLE_MS = 120_000;

/** The threads that write files. They start when first needed, and an idle one does not keep the process alive. */
export class Threads {
  private pool?: Promise<Piscina>;

  constructor(
    private readonly most: number,
    private readonly warn: (message: string) => void,
  ) {}

  /** Aborting ends the thread, whatever it is doing. */
  async run(task: Task, signal: AbortSignal): Promise<Outcome> {
    return (await (this.pool ??= this.start())).run(task, { signal }) as Promise<Outcome>;
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  private async start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: THREAD.href,
      minThreads: 0,
      maxThreads: this.most,
      idleTimeout: IDLE_MS,
      // Queries come first. Only Linux can lower the priority of one thread alone.
      niceIncrement: process.platform === 'linux' ? 5 : 0,
      // Or an idle thread would block its own event loop, and with it the closing of its connections.
      atomics: 'disabled',
      recordTiming: false,
    })
      .on('message', this.warn)
      .on('error', (error: Error) => this.warn(`An idle export thread failed: ${error.message}`));
  }
}
