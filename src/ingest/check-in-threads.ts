import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { checkBlock, type CheckedBlock, type Task } from './check-block.js';
import type { Block } from './source/blocks.js';

/** Always the compiled file, also when this module runs from source. */
const THREAD = new URL('../../dist/ingest/check-block.js', import.meta.url).href;
/** Starting threads takes about as long as checking this many blocks. */
const BLOCKS_WITHOUT_THREADS = 4;
/** More would wait for the one thread that reads the file. */
const MOST_THREADS = 3;

/** Checks blocks side by side, and gives them in the order of the file. */
export async function* checkInThreads(
  blocks: AsyncIterable<Block>,
  taskOf: (block: Block) => Task,
): AsyncGenerator<[Block, CheckedBlock]> {
  const threads = Math.min(MOST_THREADS, availableParallelism());
  const running: [Block, Promise<CheckedBlock>][] = [];
  let pool: Piscina<Task, CheckedBlock> | undefined;
  let count = 0;
  try {
    for await (const block of blocks) {
      if (++count <= BLOCKS_WITHOUT_THREADS || threads === 1) {
        yield [block, checkBlock(taskOf(block))];
        continue;
      }
      pool ??= new (await import('piscina')).Piscina({
        filename: THREAD,
        name: 'checkBlock',
        minThreads: threads,
        maxThreads: threads,
        concurrentTasksPerWorker: 2,
        // V8 lets garbage pile up in proportion to these.
        resourceLimits: { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 512 },
      });
      const checking = pool.run(taskOf(block));
      // A failure is met when its turn comes.
      checking.catch(() => {});
      if (running.push([block, checking]) < 2 * threads) continue;
      const [oldest, checked] = running.shift()!;
      yield [oldest, await checked];
    }
    for (const [block, checked] of running) yield [block, await checked];
  } finally {
    await pool?.destroy();
  }
}
