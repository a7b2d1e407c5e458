import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Question } from '../../engine/exports/question.js';
import { REPORTS } from '../../engine/exports/reports.js';
import type { Mark } from '../../engine/log/event.js';
import { compareText } from '../../engine/text-order.js';
import { View } from '../../loaders/view.js';
import { readChangedKeys, readForwardDatedKeys, readOpenOrderKeys } from '../../store/exports/selections.js';
import { rowsOf } from './rows.js';

/** Past these, finding out would cost the request about as much as a new run costs a thread. */
const LONGEST_STRETCH = 5_000_000;
const MOST_DOUBTFUL_EVENTS = 20_000;
const MOST_DOUBTFUL_KEYS = 2000;
const MOST_ROWS_COMPARED = 200_000;
const KEYS_PER_COMPARISON = 25;

/**
 * True only if a report is the same at present as it was at an earlier mark.
 *
 * Most events plainly touch a report or plainly do not. The rest, such as today's order, which might
 * correct one of last month's, put their key in doubt, and its rows are worked out at both marks and
 * compared. So no rule of an engine is repeated here.
 */
export async function isUnchanged(question: Question, earlier: Omit<Mark, 'org'>, present: View) {
  const { database, org } = present;
  const { certain, possible, comingDue, growing } = REPORTS[question.report].influences(question);
  const stretch = { after: earlier.position, through: present.position };
  const elapsed = {
    start: Math.min(earlier.clockMs, present.clockMs) + 1,
    end: Math.max(earlier.clockMs, present.clockMs) + 1,
  };
  if (stretch.through - stretch.after > LONGEST_STRETCH) return false;
  for (const selection of certain) {
    if ((await readChangedKeys(database, org, selection, stretch, 1)).length > 0) return false;
  }
  const due =
    comingDue && (await readForwardDatedKeys(database, org, { ...comingDue, interval: elapsed }, 1));
  if (due?.length) return false;

  const open = growing?.(elapsed);
  const doubts = [
    ...(possible ? await readChangedKeys(database, org, possible, stretch, MOST_DOUBTFUL_EVENTS) : []),
    ...(open ? await readOpenOrderKeys(database, org, open, MOST_DOUBTFUL_EVENTS) : []),
  ];
  const keys = [...new Set(doubts)].sort(compareText);
  if (doubts.length >= MOST_DOUBTFUL_EVENTS || keys.length > MOST_DOUBTFUL_KEYS) return false;
  const past = new View(present.mirror, present.profile, earlier.position, earlier.clockMs);
  return sameRows(question, keys, [past, present]);
}

async function sameRows(question: Question, keys: readonly string[], views: [View, View]): Promise<boolean> {
  let budget = MOST_ROWS_COMPARED;
  const digest = async (view: View, some: readonly string[]) => {
    const hash = createHash('sha256');
    for await (const rows of rowsOf(view, { ...question, keys: some })) {
      if ((budget -= rows.length) < 0) break;
      for (const row of rows) hash.update(JSON.stringify(row, columns));
      await nextTurn();
    }
    return hash.digest('hex');
  };
  const columns = Object.keys(REPORTS[question.report].columns);
  for (let first = 0; first < keys.length; first += KEYS_PER_COMPARISON) {
    const some = keys.slice(first, first + KEYS_PER_COMPARISON);
    const [before, now] = await Promise.all(views.map((view) => digest(view, some)));
    if (budget < 0 || before !== now) return false;
  }
  return true;
}
