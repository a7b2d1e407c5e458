import { countUpTo } from '../engine/bisect.js';
import type { LoggedEvent } from '../engine/log/event.js';
import { badInput, Refusal, shown } from '../engine/refusal.js';
import { compareText } from '../engine/text-order.js';
import type { Sql } from '../store/database.js';
import { readEventsById } from '../store/events.js';
import { firstIdFrom, importOfEvent, readUndoneSpans } from '../store/imports.js';
import { addBadRows } from './bad-rows.js';
import { withId } from './check-block.js';
import type { CheckedFile, Chunk } from './checked-file.js';
import type { Entry } from './read-block.js';
import { conflictCause, verdictsOn } from './verdicts.js';

/** What the log has of a file already, and what is left to record. */
export interface Survey {
  /** Each commit's events, which are loaded when asked for. */
  readonly commits: Iterable<Entry[]>[];
  fresh: number;
  duplicates: number;
  /** The rows whose event is in the log and has been voided: how many, and for row ids, on which lines. */
  voided: number;
  readonly voidedLines: Set<number>;
}

/**
 * Compares a file with the log before anything is recorded, so that a conflict far down stops all of it. Ids are
 * looked up only for a chunk with a logged id in its range. Conflicts of given ids join the file's bad rows.
 */
export async function surveyFile(
  sql: Sql,
  org: number,
  file: CheckedFile,
  onShare: (share: number) => void,
): Promise<Survey> {
  const survey: Survey = { commits: [], fresh: 0, duplicates: 0, voided: 0, voidedLines: new Set() };
  const undoneBy = await undoneImports(sql, org, file.rowIds);

  for (const [index, chunk] of file.chunks.entries()) {
    onShare(index / file.chunks.length);
    const nearest = await firstIdFrom(sql, org, chunk.leastId);
    const greatest = chunk.greatestId;
    const mayBeLogged =
      nearest !== undefined && (compareText(nearest, greatest) <= 0 || nearest.startsWith(greatest));
    if (!mayBeLogged && (file.rowIds || file.repeatsIn(chunk).every((repeats) => repeats === 0))) {
      survey.fresh += chunk.events;
      survey.commits.push(file.slices(chunk));
      continue;
    }

    const entries = file.rowIds ? file.load(chunk) : withoutRepeatedIds(file, chunk, survey);
    const logged = await lookUp(sql, org, entries, undoneBy);
    const fresh: Entry[] = [];
    for (const [nth, verdict] of verdictsOn(entries, logged).entries()) {
      const { id, line } = entries[nth];
      if (verdict === 'new') fresh.push(entries[nth]);
      else if (verdict === 'duplicate') survey.duplicates++;
      else if (verdict === 'voided') {
        survey.voided++;
        if (file.rowIds) survey.voidedLines.add(line);
      } else if (file.rowIds) throw await readAnotherWay(sql, org, id, line);
      else addBadRows(file.bad, [{ line, cause: conflictCause(id) }]);
    }
    if (fresh.length === 0) continue;
    const extent = file.spool.append(JSON.stringify(fresh));
    survey.fresh += fresh.length;
    survey.commits.push(spooled(file, extent));
  }
  return survey;
}

function* spooled(file: CheckedFile, extent: Chunk['extent']): Generator<Entry[]> {
  yield JSON.parse(file.spool.text(extent)) as Entry[];
}

function withoutRepeatedIds(file: CheckedFile, chunk: Chunk, survey: Survey): Entry[] {
  const repeats = file.repeatsIn(chunk);
  return file.load(chunk).filter(({ id, line }) => {
    const finding = repeats[line - chunk.firstLine];
    if (finding > 0) survey.duplicates++;
    if (finding < 0) {
      addBadRows(file.bad, [
        { line, cause: `the id ${shown(id)} is on line ${-finding} with other content.` },
      ]);
    }
    return finding === 0;
  });
}

type UndoneBy = (position: number) => number | undefined;

async function undoneImports(sql: Sql, org: number, rowIds: boolean): Promise<UndoneBy> {
  const spans = rowIds ? await readUndoneSpans(sql, org) : [];
  const starts = spans.map(({ after }) => after + 1);
  return (position) => {
    const span = spans[countUpTo(starts, position) - 1];
    return span && position <= span.through ? span.number : undefined;
  };
}

/**
 * The logged events with these entries' ids. An id can never be used again, so an entry whose event belongs to
 * an undone import is replaced by one with the next id in line: `~1`, and after another undo `~2`.
 */
async function lookUp(sql: Sql, org: number, entries: Entry[], undoneBy: UndoneBy): Promise<LoggedEvent[]> {
  const logged: LoggedEvent[] = [];
  const rowIds = entries.map(({ id }) => id);
  let sought = new Map(rowIds.map((id, index) => [id, index]));
  for (let turn = 1; sought.size > 0; turn++) {
    const next = new Map<string, number>();
    for (const event of await readEventsById(sql, org, [...sought.keys()])) {
      const undone = event.kind === 'void' ? undefined : undoneBy(event.position);
      if (undone === undefined) {
        logged.push(event);
        continue;
      }
      if (event.voidedBy === null) {
        throw badInput(
          `Import ${undone} is only partly undone; first run "tidemark import --undo ${undone}".`,
        );
      }
      const index = sought.get(event.id)!;
      entries[index] = withId(entries[index], `${rowIds[index]}~${turn}`);
      next.set(entries[index].id, index);
    }
    sought = next;
  }
  return logged;
}

async function readAnotherWay(sql: Sql, org: number, id: string, line: number): Promise<Refusal> {
  const earlier = await importOfEvent(sql, org, id);
  const which = earlier
    ? `by import ${earlier.number} (${earlier.source}, in ${earlier.timeZone})`
    : 'before';
  return new Refusal(
    'ID_CONFLICT',
    `Nothing was recorded: the row on line ${line} was imported ${which} and read another way, with another ` +
      'time zone, date format, --value or --null. Use the same options again, or to replace those events, ' +
      `undo that import first with "tidemark import --undo ${earlier?.number ?? 'IMPORT'}".`,
  );
}
