import type { Subject } from '../../../src/engine/log/subjects';
import { addDays, dateOf, local } from '../format';
import { ask, type Range } from './client';

export type { Subject };

export async function firstKeys(subject: Subject, first = 1): Promise<string[]> {
  const { keys } = await ask<{ keys: { nodes: string[] } }>(
    'query ($subject: Subject!, $first: Int) { keys(subject: $subject, first: $first) { nodes } }',
    { subject, first },
  );
  return keys.nodes;
}

/** Gives the start of each bucket in which something happened, in order. */
export type Probe = (range: Range, every: 'DAY' | 'MONTH') => Promise<string[]>;

const YEARS_BACK = [1, 4, 10, 20, 30, 40];

/**
 * The last day on which anything happened, so that a view of old data opens on that data. It looks at
 * recent days and then ever further back, through a domain's own queries, which need no scope but the domain's.
 */
export async function lastActiveDay(probe: Probe, recentDays = 7): Promise<string> {
  const today = dateOf(Date.now());
  const last = async (range: Range, every: 'DAY' | 'MONTH') => (await probe(range, every)).at(-1);
  let to = addDays(today, 1 - recentDays);
  try {
    const recent = await last({ from: to, to: addDays(today, 1) }, 'DAY');
    if (recent) return dateOf(recent);
    for (const years of YEARS_BACK) {
      const from = local(today).minus({ years }).startOf('month').toISODate()!;
      const month = await last({ from, to }, 'MONTH');
      if (month) {
        const days = { from: dateOf(month), to: local(month).plus({ months: 1 }).toISODate()! };
        return dateOf((await last(days, 'DAY')) ?? month);
      }
      to = from;
    }
  } catch {
    // A search that is refused, for its cost say, leaves the view on today, where it reports its own errors.
  }
  return today;
}

/** Of a subject's first few keys, the one for which a number under `field` is highest. */
export async function highestKey(
  subject: Subject,
  among: number,
  field: string,
  measure: string,
): Promise<string | null> {
  const keys = await firstKeys(subject, among);
  if (keys.length === 0) return null;
  const found = await askEach<Record<string, number | null> | null>(keys, `${field} { ${measure} }`).catch(
    () => [],
  );
  const values = found.map((each) => each?.[measure] ?? -1);
  return keys[values.indexOf(Math.max(...values))] ?? keys[0];
}

/** One query that asks the same field about several keys, for which `$key` stands. */
export async function askEach<Value>(
  keys: readonly string[],
  field: string,
  shared: Record<string, [type: string, value: unknown]> = {},
): Promise<Value[]> {
  const all = [...Object.entries(shared), ...keys.map((key, nth) => [`key${nth}`, ['ID!', key]] as const)];
  const declared = all.map(([name, [type]]) => `$${name}: ${type}`).join(', ');
  const fields = keys.map((_, nth) => `key${nth}: ${field.replace('$key', `$key${nth}`)}`).join(' ');
  const variables = Object.fromEntries(all.map(([name, [, value]]) => [name, value]));
  return Object.values(await ask<Record<string, Value>>(`query (${declared}) { ${fields} }`, variables));
}
