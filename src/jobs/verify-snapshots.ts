import type { Fact } from '../engine/log/event.js';
import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import { advance, allTime, applyWithin, DAWN_MS, DUSK_MS, shareOut } from '../engine/log/windows.js';
import { addToList } from '../engine/map-of-lists.js';
import { shown } from '../engine/refusal.js';
import { formatInstant } from '../engine/time/instant.js';
import type { Sql } from '../store/database.js';
import { readHistories, wholeHistory } from '../store/histories.js';
import { readSnapshotsAfter, type Snapshot } from '../store/snapshots.js';

const KEYS_PER_READ = 100;

/** Replays each key that has snapshots from the start of the log, and compares the bytes. */
export async function* verifySnapshots<State, K extends Kind>(
  sql: Sql,
  org: number,
  fold: Fold<State, K>,
): AsyncGenerator<string> {
  for (let after = ''; ;) {
    const byKey = new Map<string, Snapshot[]>();
    for (const snapshot of await readSnapshotsAfter(sql, org, fold, after, KEYS_PER_READ)) {
      after = snapshot.key;
      addToList(byKey, after, snapshot);
    }
    if (byKey.size === 0) return;
    const stored = [...byKey.values()];
    const requests = stored.map((each) => wholeHistory(each[0].key, each[each.length - 1].position));
    const histories = await readHistories(sql, org, fold, requests, { replay: true });
    for (const [index, snapshots] of stored.entries()) {
      const fault = faultOf(fold, snapshots, histories[index].facts);
      if (fault) yield `${fold.subject} ${shown(snapshots[0].key)}: ${fault}`;
    }
  }
}

function faultOf<State, K extends Kind>(fold: Fold<State, K>, snapshots: Snapshot[], facts: Fact[]) {
  const tiled = snapshots.every(({ endMs }, index) => endMs === (snapshots[index + 1]?.startMs ?? DUSK_MS));
  if (!tiled || snapshots[0].startMs !== DAWN_MS) return 'its snapshots do not cover all of time';
  const shares = fold.windows && shareOut(snapshots, facts);
  let state = fold.empty;
  for (const [index, snapshot] of snapshots.entries()) {
    state = shares
      ? applyWithin(fold, fold.windows.reopen(fold.empty, state), shares[index])
      : advance(fold, allTime(state), 0, facts)[0].state;
    const openedAt = fold.windows?.openedAt(state) ?? 0;
    if (snapshot.openedAt !== openedAt || Buffer.compare(fold.codec!.encode(state), snapshot.state) !== 0) {
      return `the snapshot ${index ? `from ${formatInstant(snapshot.startMs)} ` : ''}differs from a replay`;
    }
  }
  return undefined;
}
