import type { Fold } from '../engine/log/fold.js';
import type { Kind } from '../engine/log/kinds.js';
import { advance, allTime, rewind, type Window } from '../engine/log/windows.js';
import type { Sql } from '../store/database.js';
import { readHistories, type History, type HistoryRequest } from '../store/histories.js';

export interface LoadedKey<State> {
  readonly windows: readonly Window<State>[];
  /** Nothing happened to these windows between this position and the one asked for. */
  readonly since: number;
}

/** A cold read: each key's snapshots, brought to the position asked for. */
export async function loadKeys<State, K extends Kind>(
  sql: Sql,
  org: number,
  fold: Fold<State, K>,
  requests: readonly HistoryRequest[],
  options?: { replay: boolean },
): Promise<LoadedKey<State>[]> {
  const histories = await readHistories(sql, org, fold, requests, options);
  const loaded = histories.map((history, index) => stateOf(fold, history, requests[index].position));
  const spoilt = requests.filter((_, index) => loaded[index].windows.length === 0);
  if (spoilt.length === 0 || options?.replay) return loaded;
  // A void has withdrawn something that is inside these keys' snapshots.
  const replayed = (await loadKeys(sql, org, fold, spoilt, { replay: true })).reverse();
  return loaded.map((each) => (each.windows.length > 0 ? each : replayed.pop()!));
}

function stateOf<State, K extends Kind>(
  fold: Fold<State, K>,
  history: History,
  position: number,
): LoadedKey<State> {
  const { covered, facts } = history;
  const windows =
    history.windows.length === 0
      ? allTime(fold.empty)
      : history.windows.map(({ startMs, endMs, state }) => ({
          startMs,
          endMs,
          state: fold.codec!.decode(state),
        }));
  if (covered > position) return { windows: rewind(fold, windows, position), since: position };
  return { windows: advance(fold, windows, covered, facts), since: facts.at(-1)?.position ?? covered };
}
