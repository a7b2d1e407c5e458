import { all } from '../../engine/maybe-async.js';
import type { Case } from '../../engine/resolution/case.js';
import { allCases } from '../../engine/resolution/pivot/listing.js';
import { CaseReader } from '../../engine/resolution/pivot/reader.js';
import { compareText } from '../../engine/text-order.js';
import type { Interval } from '../../engine/time/instant.js';
import type { View } from '../view.js';
import { withBlocks } from './block-source.js';
import { CaseSorter } from './case-sorter.js';
import { loadCase } from './one-case.js';

const KEYS_PER_READ = 1000;

/** The cases that start in an interval, or those of them that have the given ids, in order of id. */
export async function* caseRows(
  view: View,
  interval: Interval,
  keys?: readonly string[],
): AsyncGenerator<Case[]> {
  const scan = view.scanning();
  if (keys) {
    const ids = [...new Set(keys)].sort(compareText);
    for (let from = 0; from < ids.length; from += KEYS_PER_READ) {
      const cases = await all(ids.slice(from, from + KEYS_PER_READ).map((id) => loadCase(scan, id)));
      yield cases
        .filter((each) => each !== null)
        .filter(({ start }) => start >= interval.start && start < interval.end);
    }
    return;
  }
  const sorter = new CaseSorter();
  try {
    await withBlocks(scan, async (source) => {
      await sorter.clear();
      for await (const cases of allCases(new CaseReader(source, interval, []))) await sorter.add(cases);
    });
    yield* sorter.sorted();
  } finally {
    await sorter.clear();
  }
}
