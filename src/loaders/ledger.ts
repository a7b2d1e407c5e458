import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { LoggedEvent, Mark, NewEvent } from '../engine/log/event.js';
import { formatMark, type KnownAt } from '../engine/log/mark.js';
import { after, type MaybeAsync } from '../engine/maybe-async.js';
import { badInput } from '../engine/refusal.js';
import { formatInstant } from '../engine/time/instant.js';
import type { Database } from '../store/database.js';
import { readEvents } from '../store/events.js';
import { LogWriter, type Receipt, type RecordOptions } from '../store/log-writer.js';
import { readHead, readProfile, type Head, type Profile } from '../store/organisations.js';
import { Cache } from './cache.js';
import { Mirror } from './mirror.js';
import { RecordedTimes } from './recorded-times.js';
import { View } from './view.js';

/** Past this many unseen events, reading keys afresh is cheaper than following the log. */
const LONGEST_CATCH_UP = 50_000;
const EVENTS_PER_READ = 2000;
const POLL_MS = 20;

/** Every organisation's ledger in this process, sharing one pool and one cache. */
export class Ledgers {
  private readonly byOrg = new Map<number, Ledger>();

  constructor(
    readonly database: Database,
    readonly cache = new Cache(),
  ) {}

  /** `org` must exist: a ledger is kept for as long as the process runs. */
  of(org: number): Ledger {
    let ledger = this.byOrg.get(org);
    if (!ledger) this.byOrg.set(org, (ledger = new Ledger(this.database, this.cache, org)));
    return ledger;
  }
}

/** The way in to one organisation's log: writes go through it, and reads start by pinning a view of it. */
export class Ledger {
  private readonly writer: LogWriter;
  private mirror?: Mirror;
  private profile?: Profile;
  private reading: Promise<unknown> = Promise.resolve();
  private nextRead?: Promise<View>;
  private nextPoll?: Promise<View>;

  constructor(
    readonly database: Database,
    private readonly cache: Cache,
    readonly org: number,
  ) {
    this.writer = new LogWriter(database, org, ({ before, appended }) => {
      if (this.mirror && sameHead(this.mirror, before)) this.extend(this.mirror, appended);
    });
  }

  /** The organisation's version at the last read of the head. */
  get version(): number | undefined {
    return this.profile?.version;
  }

  record(events: readonly NewEvent[], options?: RecordOptions): Promise<Receipt> {
    return this.writer.record(events, options);
  }

  /**
   * A view with everything that was acknowledged, by any process, before this call. Callers share a read of
   * the head, but never one that has already begun: it may have missed a write that they have seen.
   */
  pin(): Promise<View> {
    if (!this.nextRead) {
      this.nextRead = this.readAfter(this.reading);
      this.reading = this.nextRead.catch(() => 'its own callers hear of it');
    }
    return this.nextRead;
  }

  /** A fresh view in a moment's time. All of an organisation's subscribers share one. */
  poll(): Promise<View> {
    return (this.nextPoll ??= sleep(POLL_MS).then(() => {
      this.nextPoll = undefined;
      return this.pin();
    }));
  }

  /** The log as it stood at a mark or an instant, given a view of the present. */
  viewAt(present: View, knownAt: KnownAt): MaybeAsync<View> {
    if (typeof knownAt === 'number') {
      if (knownAt > present.clockMs) {
        const now = formatInstant(present.clockMs);
        throw badInput(`${formatInstant(knownAt)} has not come yet; give an instant up to ${now}.`);
      }
      const found = present.mirror.part(RecordedTimes).positionAt(knownAt);
      return after(found, (position) => this.viewOf(present, { org: this.org, position, clockMs: knownAt }));
    }
    if (knownAt.org !== this.org)
      throw badInput(`${formatMark(knownAt)} is not a mark of this organisation.`);
    return after(this.viewOf(present, knownAt), (view) =>
      after(view.mirror.part(RecordedTimes).holds(knownAt), (held) => {
        if (held) return view;
        throw badInput(
          `${formatMark(knownAt)} is from a history that the database lost in a restore or failover.`,
        );
      }),
    );
  }

  /** Drops everything cached, after a broken invariant. */
  forget(): void {
    this.mirror?.close();
    this.mirror = undefined;
  }

  private viewOf(present: View, mark: Mark): MaybeAsync<View> {
    return after(mark.position <= present.mirror.position ? present : this.pin(), ({ mirror, profile }) => {
      if (mark.position <= mirror.position) return new View(mirror, profile, mark.position, mark.clockMs);
      throw badInput(`${formatMark(mark)} is ahead of the log, which has ${mirror.position} events.`);
    });
  }

  private async readAfter(before: Promise<unknown>): Promise<View> {
    await before;
    await nextTurn();
    this.nextRead = undefined;

    const held = this.mirror && { position: this.mirror.position, recordedMs: this.mirror.recordedMs };
    const head = await readHead(this.database, this.org);
    if (this.profile?.version !== head.version) this.profile = await readProfile(this.database, this.org);
    // The news is often our own writer's commit, whose reply is then on its way and saves reading the events.
    if (this.mirror && this.mirror.position < head.position) await nextTurn();
    const wentBack = held && head.position <= held.position && !sameHead(held, head);
    if (wentBack || (this.mirror && this.mirror.position < head.position && !(await this.caughtUp(head)))) {
      this.forget();
    }
    const mirror = (this.mirror ??= new Mirror(this.database, this.cache, this.org, head));
    return new View(mirror, this.profile, mirror.position, Math.max(head.nowMs, mirror.recordedMs));
  }

  /** False when the log is too far ahead, or no longer holds the last event that the mirror saw. */
  private async caughtUp(head: Head): Promise<boolean> {
    const mirror = this.mirror!;
    if (head.position - mirror.position > LONGEST_CATCH_UP) return false;
    while (mirror.position < head.position) {
      const { position, recordedMs } = mirror;
      const page = { after: position - 1, through: head.position, limit: EVENTS_PER_READ };
      const events = await readEvents(this.database, this.org, page);
      if (position > 0 && events.shift()?.recordedMs !== recordedMs) return false;
      if (events.length === 0) return false;
      // Our own writer may have extended the mirror meanwhile.
      this.extend(mirror, events.slice(mirror.position - position));
    }
    return true;
  }

  private extend(mirror: Mirror, events: readonly LoggedEvent[]): void {
    try {
      mirror.extend(events);
    } catch (error) {
      this.forget();
      process.emitWarning(error as Error);
    }
  }
}

const sameHead = (a: Head, b: Head) => a.position === b.position && a.recordedMs === b.recordedMs;
