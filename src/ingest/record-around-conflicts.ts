import type { NewEvent } from '../engine/log/event.js';
import { Refusal } from '../engine/refusal.js';
import type { Sql } from '../store/database.js';
import { readEventsById } from '../store/events.js';
import { verdictsOn } from './verdicts.js';

/**
 * Records events that did not arrive as one batch, so that one whose id is taken does not fail the others. With
 * `stopAtFirst`, the events after it are left out too. Returns the indexes of the conflicts.
 */
export async function recordAroundConflicts(
  sql: Sql,
  org: number,
  events: readonly NewEvent[],
  record: (events: readonly NewEvent[]) => Promise<unknown>,
  stopAtFirst = false,
): Promise<number[]> {
  let conflicts: number[] = [];
  for (let wanted = events; wanted.length > 0;) {
    try {
      await record(wanted);
      break;
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'ID_CONFLICT')) throw error;
    }
    const ids = events.map(({ id }) => id);
    const verdicts = verdictsOn(events, await readEventsById(sql, org, ids));
    conflicts = [...verdicts.keys()].filter((index) => verdicts[index] === 'conflict');
    wanted = stopAtFirst
      ? events.slice(0, conflicts[0])
      : events.filter((_, index) => verdicts[index] !== 'conflict');
  }
  return conflicts;
}
