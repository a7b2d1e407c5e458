import type { NewEvent } from '../engine/log/event.js';
import { badInput } from '../engine/refusal.js';
import type { Database } from '../store/database.js';
import { addSpan, beginImport, listImports, moveImport, type NewImport } from '../store/imports.js';
import { LogWriter, type Receipt } from '../store/log-writer.js';

/** Records an import's events, and notes with each commit where they went, so that it can be undone. */
export class ImportWriter {
  /** Undefined until there is something to record: an import that adds nothing is not listed. */
  number?: number;
  resumed = false;
  recorded = 0;
  duplicates = 0;
  voided = 0;
  private readonly writer: LogWriter;

  constructor(
    private readonly database: Database,
    private readonly org: number,
    private readonly description: NewImport,
  ) {
    this.writer = new LogWriter(database, org);
  }

  /** Carries on an interrupted import of the same file, if there is one. */
  async resume(): Promise<void> {
    this.number = (await listImports(this.database, this.org)).find(
      ({ state, fingerprint }) => state === 'unfinished' && fingerprint === this.description.fingerprint,
    )?.number;
    this.resumed = this.number !== undefined;
  }

  async record(events: readonly NewEvent[]): Promise<Receipt> {
    const { database, org } = this;
    const number = (this.number ??= await beginImport(database, org, this.description));
    const receipt = await this.writer.record(events, {
      async alongside(sql, { recorded, mark: { position } }) {
        if (
          recorded > 0 &&
          !(await addSpan(sql, org, number, { after: position - recorded, through: position }))
        ) {
          throw badInput(`Import ${number} was undone while it ran, so it stops here.`);
        }
      },
    });
    this.recorded += receipt.recorded;
    this.duplicates += receipt.duplicates - receipt.voidedDuplicates;
    this.voided += receipt.voidedDuplicates;
    return receipt;
  }

  async finish(): Promise<void> {
    if (this.number !== undefined)
      await moveImport(this.database, this.org, this.number, ['unfinished'], 'done');
  }
}
