import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Batch, Outcome } from '../engine/log/admission.js';
import type { Mark, NewEvent } from '../engine/log/event.js';
import { DOMAINS, type Domain } from '../engine/log/subjects.js';
import { Refusal } from '../engine/refusal.js';
import { appendAtOnce, appendLocked, type Appended } from './append.js';
import { violates, type Database, type Transaction } from './database.js';
import { ListedKeys } from './listed-keys.js';
import { outgrowPlans } from './outgrow-plans.js';

export interface Receipt extends Omit<Outcome, 'position'> {
  readonly mark: Mark;
}

export interface RecordOptions {
  /** What the caller may write; every domain by default. */
  readonly domains?: readonly Domain[];
  /** More work for the same transaction, run under the organisation's lock once the events are in. */
  readonly alongside?: (transaction: Transaction, receipt: Receipt) => Promise<void>;
}

interface Call extends Batch, Pick<RecordOptions, 'alongside'> {
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

const EVENTS_PER_COMMIT = 10_000;
const EVENTS_PER_STATEMENT = 500;
const MOST_EVENTS_WAITING = 200_000;

/** Writes one organisation's log. Calls that arrive while a commit is under way share the next one. */
export class LogWriter {
  private readonly queue: Call[] = [];
  private readonly listed = new ListedKeys();
  private waiting = 0;
  private writing = false;
  /** Ids are usually new, so they are looked up only while duplicates keep coming. */
  private expectDuplicates = false;

  constructor(
    private readonly database: Database,
    private readonly org: number,
    private readonly onCommit?: (appended: Appended) => void,
  ) {}

  /** Resolves once all the events are durable. After UNAVAILABLE they may or may not be: send them again. */
  record(
    events: readonly NewEvent[],
    { domains = DOMAINS, alongside }: RecordOptions = {},
  ): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      if (this.waiting >= MOST_EVENTS_WAITING) {
        throw new Refusal('UNAVAILABLE', 'Too many events are waiting to be written; try again shortly.');
      }
      this.waiting += events.length + 1;
      this.queue.push({ events, domains, alongside, resolve, reject });
      if (this.writing) return;
      this.writing = true;
      void this.drain();
    });
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      // Requests that are already in hand get to join this commit.
      await nextTurn();
      await this.settle(this.nextGroup());
    }
    this.writing = false;
  }

  private nextGroup(): Call[] {
    let calls = 0;
    let events = 0;
    for (const call of this.queue) {
      if (calls > 0 && (call.alongside || events + call.events.length > EVENTS_PER_COMMIT)) break;
      calls += 1;
      events += call.events.length;
      if (call.alongside) break;
    }
    this.waiting -= events + calls;
    return this.queue.splice(0, calls);
  }

  private async settle(calls: Call[]): Promise<void> {
    let appended: Appended;
    try {
      appended = await this.commit(calls);
    } catch (error) {
      this.listed.forget();
      // An error that we did not foresee may come from one caller's data, and must not fail the others.
      if (calls.length > 1 && !(error instanceof Refusal))
        for (const call of calls) await this.settle([call]);
      else for (const call of calls) call.reject(error);
      return;
    }
    this.expectDuplicates = appended.outcomes.some((each) => each instanceof Refusal || each.duplicates > 0);
    this.onCommit?.(appended);
    for (const [index, outcome] of appended.outcomes.entries()) {
      if (outcome instanceof Refusal) calls[index].reject(outcome);
      else calls[index].resolve(this.receipt(outcome, appended));
    }
    const { position } = appended.before;
    await outgrowPlans(this.database, position, position + appended.appended.length).catch(
      () => 'autovacuum will do it',
    );
  }

  private async commit(calls: Call[]): Promise<Appended> {
    if (!this.expectDuplicates) {
      try {
        const appended = fitOneStatement(calls) && (await appendAtOnce(this.database, this.org, calls));
        return appended || (await this.commitLocked(calls, false));
      } catch (error) {
        if (!violates(error, 'events_id')) throw error;
      }
    }
    return this.commitLocked(calls, true);
  }

  private commitLocked(calls: Call[], checkIds: boolean): Promise<Appended> {
    return this.database.transaction(async (transaction) => {
      const appended = await appendLocked(transaction, this.org, calls, checkIds, this.listed);
      const [outcome] = appended.outcomes;
      if (!(outcome instanceof Refusal))
        await calls[0].alongside?.(transaction, this.receipt(outcome, appended));
      return appended;
    });
  }

  private receipt(
    { recorded, duplicates, voidedDuplicates, position }: Outcome,
    { recordedMs }: Appended,
  ): Receipt {
    return { recorded, duplicates, voidedDuplicates, mark: { org: this.org, position, clockMs: recordedMs } };
  }
}

function fitOneStatement(calls: readonly Call[]): boolean {
  return (
    calls.reduce((total, { events }) => total + events.length, 0) <= EVENTS_PER_STATEMENT &&
    calls.every(({ events, alongside }) => !alongside && events.every(({ kind }) => kind !== 'void'))
  );
}
