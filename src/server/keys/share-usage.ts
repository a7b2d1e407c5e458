import { addUsage, readUsage } from '../../store/api-key-usage.js';
import type { Sql } from '../../store/database.js';
import type { Meter } from './meter.js';

/** Tells the database what these meters have spent, and tells them what other servers have. */
export async function shareUsage(sql: Sql, meters: Iterable<Meter>, final = false): Promise<void> {
  const byOrg = new Map<number, Map<string, Meter>>();
  for (const meter of meters) {
    byOrg.set(meter.org, (byOrg.get(meter.org) ?? new Map<string, Meter>()).set(meter.id, meter));
  }
  for (const [org, byId] of byOrg) {
    const reports = new Map([...byId].map(([id, meter]) => [id, meter.report(final)]));
    const told = [...reports.values()].filter((report) => report !== undefined);
    const asked = [...byId.keys()].filter(
      (id) => !final && !reports.get(id) && byId.get(id)!.budget !== null,
    );
    const totals = [
      ...(told.length > 0 ? await addUsage(sql, org, told) : []),
      ...(asked.length > 0 ? await readUsage(sql, org, asked).catch(() => []) : []),
    ];
    for (const total of totals) byId.get(total.id)!.hear(total, reports.get(total.id));
  }
}
