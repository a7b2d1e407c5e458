import type { Fact } from '../engine/log/event.js';
import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import { advance, allTime, DUSK_MS, earliestOf, type Window } from '../engine/log/windows.js';
import { loadKeys } from '../loaders/load-keys.js';
import type { Transaction } from '../store/database.js';
import { wholeHistory } from '../store/histories.js';
import {
  deleteSnapshots,
  readDueKeys,
  readLaterFacts,
  readSnapshotsFrom,
  writeSnapshots,
  type Snapshot,
} from '../store/snapshots.js';
import type { Derivation } from './derivation.js';
import { verifySnapshots } from './verify-snapshots.js';

/** What one step of the builder takes on. */
const STEP = { positions: 50_000, keys: 1000, facts: 50_000, windows: 2000, floor: 8 };

interface Rewrite<State> {
  readonly key: string;
  readonly covered: number;
  readonly facts: Fact[];
  fromMs: number;
  previous?: Window<State>;
}

/** Keeps the snapshots of a fold that has a codec. */
export function foldSnapshots<State, K extends Kind>(fold: Fold<State, K>, step = STEP): Derivation {
  return {
    name: fold.name,
    async advance(sql, org, from, head) {
      const through = Math.min(head, from + step.positions);
      const due = await readDueKeys(sql, org, fold, {
        after: from,
        through,
        floor: step.floor,
        limit: step.keys,
      });
      if (due.length === 0) return through;
      const facts = await readLaterFacts(sql, org, fold, due, step.facts);
      const rewrites = due
        .map(({ key, covered }, index) => ({
          key,
          covered,
          facts: facts[index],
          fromMs: earliestOf(facts[index]),
        }))
        .filter((rewrite) => rewrite.facts.length > 0);
      await rewriteWindows(sql, org, fold, rewrites, step.windows);

      const cutShort = facts.reduce((total, { length }) => total + length, 0) === step.facts;
      if (cutShort) return due[facts.findLastIndex(({ length }) => length > 0)].first - 1;
      return due.length === step.keys ? due[due.length - 1].first : through;
    },
    verify: (database, org) => verifySnapshots(database, org, fold),
    clear: (sql, org) => deleteSnapshots(sql, org, fold),
  };
}

/** Rewrites each key from the window of its earliest new fact to its last, holding few windows at a time. */
async function rewriteWindows<State, K extends Kind>(
  sql: Transaction,
  org: number,
  fold: Fold<State, K>,
  rewrites: Rewrite<State>[],
  windowsAtOnce: number,
): Promise<void> {
  const { encode, decode } = fold.codec!;
  while (rewrites.length > 0) {
    const stored = await readSnapshotsFrom(
      sql,
      org,
      fold,
      rewrites,
      Math.ceil(windowsAtOnce / rewrites.length),
    );
    const written: Snapshot[] = [];
    for (const [index, rewrite] of rewrites.entries()) {
      const { key, covered, facts, previous } = rewrite;
      const position = facts[facts.length - 1].position;
      const before = covered
        ? stored[index].map((each) => ({ ...each, state: decode(each.state) }))
        : allTime(fold.empty);
      let windows = advance(fold, before, covered, facts, previous);
      if (windows.length === 0) {
        [{ windows }] = await loadKeys(sql, org, fold, [wholeHistory(key, position)], { replay: true });
      }
      for (const { startMs, endMs, state } of windows) {
        written.push({
          key,
          startMs,
          endMs,
          position,
          openedAt: fold.windows?.openedAt(state) ?? 0,
          state: encode(state),
        });
      }
      rewrite.previous = windows[windows.length - 1];
      rewrite.fromMs = rewrite.previous.endMs;
    }
    await writeSnapshots(sql, org, fold, written);
    rewrites = rewrites.filter(({ fromMs }) => fromMs < DUSK_MS);
  }
}
