import { all } from '../../engine/maybe-async.js';
import type { Case } from '../../engine/resolution/case.js';
import { allCases } from '../../engine/resolution/pivot/listing.js';
import { CaseReader } from '../../engine/resolution/pivot/reader.js';
import { compareText } from '../../engine/text-order.js';
import type { Interval } from '../../engine/time/instant.js';
import { sqlState } from '../../store/connection/failures.js';
import type { View } from '../view.js';
import { withBlocks } from './block-source.js';
import { CaseSorter } from './case-sorter.js';
import { loadCase } from './one-case.js';

const READ_ONLY = '25006';

/** The cases that start in an interval, or those of them that have the given ids, in order of id. */
export async function* caseRows(
  view: View,
  interval: Interval,
  keys?: readonly string[],
): AsyncGenerator<Case[]> {
  const scan = view.scanning();
  if (keys) {
    yield await replayed(scan, interval, [...new Set(keys)].sort(compareText));
    return;
  }
  const sorter = new CaseSorter();
  try {
    if (await gathered(scan, interval, sorter)) yield* sorter.sorted();
    else for await (const ids of scan.keyRuns('CASE')) yield await replayed(scan, interval, ids);
  } finally {
    await sorter.clear();
  }
}

/** False on a replica whose blocks are far behind, where they cannot be brought up to date. */
async function gathered(view: View, interval: Interval, sorter: CaseSorter): Promise<boolean> {
  try {
    return await withBlocks(view, async (source) => {
      await sorter.clear();
      for await (const cases of allCases(new CaseReader(source, interval, []))) await sorter.add(cases);
      return true;
    });
  } catch (error) {
    if (sqlState((error as Error).cause) === READ_ONLY) return false;
    throw error;
  }
}

async function replayed(view: View, { start, end }: Interval, ids: readonly string[]): Promise<Case[]> {
  const cases = await all(ids.map((id) => loadCase(view, id)));
  return cases.filter((each): each is Case => each !== null && each.start >= start && each.start < end);
}
