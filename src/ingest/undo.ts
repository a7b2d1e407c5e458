import { checkEvent } from '../engine/log/event-input.js';
import type { NewEvent } from '../engine/log/event.js';
import { badInput } from '../engine/refusal.js';
import type { Database } from '../store/database.js';
import { moveImport, readSpans, readUnvoided, type Import } from '../store/imports.js';
import { LogWriter } from '../store/log-writer.js';
import { LINES_PER_BLOCK } from './source/blocks.js';

export interface Undone {
  readonly undone: Import;
  readonly voided: number;
  /** The import's own voids, which nothing can withdraw. */
  readonly voidsKept: number;
}

/** Voids every event that an import recorded. If it is interrupted, running it again finishes it. */
export async function undoImport(
  database: Database,
  org: number,
  number: number,
  onShare: (share: number) => void = () => {},
): Promise<Undone> {
  const undone = await moveImport(
    database,
    org,
    number,
    ['unfinished', 'done', 'undoing', 'undone'],
    'undoing',
  );
  if (!undone) throw badInput(`There is no import ${number}; "tidemark import --list" shows them.`);
  const writer = new LogWriter(database, org);
  // The time keeps these ids apart from those of an undo in another log that was exported into this one.
  const prefix = `undo-${number}-${undone.startedMs.toString(36)}-`;
  const given = (event: string) => ({ event, reason: `Import ${number} was undone.` });
  const voids: NewEvent[] = [];
  let [voided, voidsKept, from] = [0, 0, 0];
  async function commit(): Promise<void> {
    voided += (await writer.record(voids.splice(0))).recorded;
    onShare(voided / undone!.events);
  }

  for (let spans; (spans = await readSpans(database, org, number, from)).length > 0;) {
    for (const span of spans) {
      const events = await readUnvoided(database, org, span);
      if (voids.length + events.length > LINES_PER_BLOCK) await commit();
      for (const { id, kind, position } of events) {
        if (kind === 'void') voidsKept++;
        else voids.push(checkEvent('void', prefix + position, given(id)));
      }
      from = span.through;
    }
  }
  if (voids.length > 0) await commit();
  await moveImport(database, org, number, ['undoing'], 'undone');
  return { undone, voided, voidsKept };
}
