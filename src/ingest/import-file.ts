import { setImmediate, setTimeout } from 'node:timers/promises';
import { located } from '../engine/refusal.js';
import type { Database } from '../store/database.js';
import { readHead } from '../store/organisations.js';
import { refuseBadRows } from './bad-rows.js';
import { withId } from './check-block.js';
import { CheckedFile } from './checked-file.js';
import { ImportWriter } from './import-writer.js';
import type { Entry } from './read-block.js';
import { findRestorations, lastRecordedHolds } from './restorations.js';
import { LINES_PER_BLOCK } from './source/blocks.js';
import type { Source } from './source/open-source.js';
import type { RunOptions, Summary } from './summary.js';
import { surveyFile, type Survey } from './survey.js';

const PREVIEW_EVENTS = 5;
/** Loading the next chunk at once would hold up the round trips before a COPY, while PostgreSQL sits idle. */
const HEAD_START_MS = 10;

/** Checks a whole file, compares it with the log, and only then records what is new, a chunk to a commit. */
export async function importFile(
  database: Database,
  org: number,
  source: Source,
  { name, skipBadRows, dryRun, onProgress = () => {} }: RunOptions,
): Promise<Summary> {
  const { table } = source.format;
  const file = new CheckedFile(source);
  try {
    await file.check(() => onProgress('Checking', source.share(), `${file.rows} rows`));
    const survey = await surveyFile(database, org, file, (share) => onProgress('Comparing', share));
    const { bad, rows, rowIds, skippedTimes, repeatedTimes, settled } = file;
    if (bad.count > 0 && (!skipBadRows || bad.count === rows)) throw refuseBadRows(bad, rows);
    const { fresh, duplicates, voided } = survey;
    const found = { bad, skippedTimes, repeatedTimes, settled, duplicates, voided };
    if (dryRun) {
      const preview = file.chunks.slice(0, 1).flatMap((chunk) => file.load(chunk).slice(0, PREVIEW_EVENTS));
      return { ...found, resumed: false, recorded: fresh, restored: 0, preview };
    }

    const writer = new ImportWriter(database, org, {
      source: name,
      kind: table?.kind ?? null,
      timeZone: table?.timeZone ?? null,
      rowIds,
      fingerprint: `${source.digest()} ${table?.recipe ?? ''}`,
    });
    await writer.resume();
    let restored = 0;
    try {
      await commitAll(writer, survey, () => onProgress('Recording', writer.recorded / fresh));
      if (table && rowIds && duplicates > 0 && lastRecordedHolds(table.kind)) {
        restored = await restore(database, org, file, survey, writer);
      }
      await writer.finish();
    } catch (error) {
      if (writer.recorded === 0) throw error;
      throw located(
        error,
        `Stopped after ${writer.recorded} events; running the same command again finishes it`,
      );
    }
    return {
      ...found,
      number: writer.number,
      resumed: writer.resumed,
      recorded: writer.recorded,
      duplicates: duplicates + writer.duplicates - restored,
      restored,
      preview: [],
    };
  } finally {
    file.close();
  }
}

/** Each chunk is loaded while PostgreSQL stores the one before, in slices so that it never waits long for rows. */
async function commitAll(writer: ImportWriter, { commits }: Survey, onCommit: () => void): Promise<void> {
  async function load(slices: Iterable<Entry[]> = []): Promise<Entry[]> {
    const events: Entry[] = [];
    for (const slice of slices) {
      events.push(...slice);
      await setImmediate();
    }
    return events;
  }
  for (let events = await load(commits.shift()); events.length > 0; onCommit()) {
    const both = [
      writer.record(events),
      setTimeout(HEAD_START_MS).then(() => load(commits.shift())),
    ] as const;
    await Promise.allSettled(both);
    [, events] = await Promise.all(both);
  }
}

async function restore(
  database: Database,
  org: number,
  file: CheckedFile,
  { voidedLines }: Survey,
  writer: ImportWriter,
): Promise<number> {
  const { position } = await readHead(database, org);
  const before = writer.recorded;
  for await (const entries of findRestorations(database, org, file, voidedLines)) {
    const events = entries.map((entry) => withId(entry, `${entry.id}@${position}`));
    while (events.length > 0) await writer.record(events.splice(0, LINES_PER_BLOCK));
  }
  return writer.recorded - before;
}
