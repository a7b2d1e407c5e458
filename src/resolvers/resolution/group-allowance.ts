import { overLimit } from '../../engine/refusal.js';
import type { Context } from '../context.js';

interface Allowance {
  turn: Promise<unknown>;
  /** By response name, since a request that has failed may be run again to explain its errors. */
  readonly groups: Map<string | number, number>;
}

const allowances = new WeakMap<Context, Allowance>();

/**
 * Holds all of a request's reports to one limit on groups, so that aliases cannot multiply it. The number of
 * groups is known only afterwards, so the reports take turns, and none starts once the limit has been passed.
 */
export function withinGroupAllowance<Report extends { groups: readonly unknown[] }>(
  context: Context,
  responseName: string | number,
  makeReport: () => Promise<Report>,
): Promise<Report> {
  const allowance = allowances.get(context) ?? {
    turn: Promise.resolve(),
    groups: new Map<string | number, number>(),
  };
  allowances.set(context, allowance);
  const check = () => {
    let total = 0;
    for (const [name, groups] of allowance.groups) {
      total += groups;
      if (name === responseName) break;
    }
    if (total > context.limits.buckets)
      throw overLimit(`The request's reports have ${total} groups or more`, context.limits.buckets);
  };
  const report = allowance.turn.then(async () => {
    check();
    const made = await makeReport();
    allowance.groups.set(responseName, made.groups.length);
    check();
    return made;
  });
  allowance.turn = report.catch(() => 'its own field reports it');
  return report;
}
