import { after, all, type MaybeAsync } from '../../maybe-async.js';
import type { Block } from '../blocks/block.js';
import { inWaves } from '../blocks/source.js';
import { Groups, type Group } from './groups.js';
import type { CaseReader } from './reader.js';
import { tallyBlock, tallyBytes, type Question } from './tally.js';

/**
 * Counts cases by group, exactly, at the reader's position.
 *
 * A block that lies wholly in the interval has the same tally for every interval, so that tally is kept.
 * A question of a familiar shape therefore scans only the blocks that the interval's two ends or the
 * position cut through. Memory is bounded by a wave of blocks, the groups and, when durations are asked
 * for, about twenty bytes for each resolved case.
 */
export async function pivot(
  reader: CaseReader,
  question: Question,
  maxGroups: number,
): Promise<{ total: Group; groups: Group[] }> {
  const { axes, rules, withDurations } = question;
  const { silentSinceMs } = rules;
  const allAxes = [...axes, ...reader.filters.map(({ axis }) => axis)];
  const shape = JSON.stringify([
    axes.map(({ name }) => name),
    reader.filters.map(({ name }) => name),
    rules.maxTransfers,
    silentSinceMs !== null,
    withDurations,
  ]);

  function tallyOf(block: Block) {
    const tally = () => tallyBlock(reader, block, question);
    const kept = () => reader.remembered(block, shape, allAxes, tally, tallyBytes);
    if (!reader.takesWhole(block)) return tally();
    if (silentSinceMs === null) return kept();
    // While any of a block's cases may yet fall silent, its tally depends on the clock.
    return after(lastMessageMs(reader, block), (lastMs) => (lastMs <= silentSinceMs ? kept() : tally()));
  }

  const groups = new Groups(question, maxGroups);
  const blocks = reader.blocks().sort((a, b) => a.sign - b.sign);
  for await (const tallies of inWaves(blocks, tallyOf)) for (const tally of tallies) groups.add(tally);
  return groups.report();
}

function lastMessageMs(reader: CaseReader, block: Block): MaybeAsync<number> {
  const { source } = reader;
  const find = () =>
    after(all([source.column(block, 'start'), source.column(block, 'durationMs')]), ([starts, durations]) => {
      let highest = 0;
      for (let row = 0; row < block.rows; row++)
        highest = Math.max(highest, starts.codes[row] + durations.codes[row]);
      return starts.base + durations.base + highest;
    });
  return reader.remembered(block, 'last message', [], find, () => 100);
}
