import type { NewEvent } from '../engine/log/event.js';
import { badInput, located } from '../engine/refusal.js';
import type { Database } from '../store/database.js';
import { addBadRows, describeBadRow, noBadRows } from './bad-rows.js';
import { ImportWriter } from './import-writer.js';
import { readBlock } from './read-block.js';
import { recordAroundConflicts } from './record-around-conflicts.js';
import type { Source } from './source/open-source.js';
import type { RunOptions, Summary } from './summary.js';
import { conflictCause } from './verdicts.js';

/** Records JSON Lines as they come. Whatever arrives during one commit makes up the next. */
export async function importStream(
  database: Database,
  org: number,
  source: Source,
  { name, skipBadRows, onProgress, onSkip }: RunOptions,
): Promise<Summary> {
  const description = { source: name, kind: null, timeZone: null, rowIds: false, fingerprint: null };
  const writer = new ImportWriter(database, org, description);
  const record = (events: readonly NewEvent[]) => writer.record(events);
  const skipped = noBadRows();
  try {
    for await (const block of source.blocks) {
      const [events, lines]: [NewEvent[], number[]] = [[], []];
      const { bad } = readBlock(block, source.format, {}, (event, line) => {
        events.push(event);
        lines.push(line);
      });
      const wanted =
        skipBadRows || bad.length === 0 ? events : events.filter((_, nth) => lines[nth] < bad[0].line);
      for (const index of await recordAroundConflicts(database, org, wanted, record, !skipBadRows)) {
        bad.push({ line: lines[index], cause: conflictCause(events[index].id) });
      }
      bad.sort((a, b) => a.line - b.line);
      if (bad.length > 0 && !skipBadRows) throw badInput(describeBadRow(bad[0]));
      for (const row of bad) onSkip?.(row);
      addBadRows(skipped, [], bad.length);
      onProgress?.('Recording', 0, `${writer.recorded} events`);
    }
  } catch (error) {
    throw located(error, `Stopped, with ${writer.recorded} recorded`);
  }
  await writer.finish();
  const { number, recorded, duplicates, voided } = writer;
  const none = { resumed: false, restored: 0, skippedTimes: 0, repeatedTimes: 0, settled: {}, preview: [] };
  return { ...none, number, recorded, duplicates, voided, bad: skipped };
}
