import { Refusal } from '../../engine/refusal.js';
import type { Database } from '../../store/database.js';
import {
  claimRun,
  failRun,
  finishRun,
  readQueues,
  releaseRun,
  renewLease,
  type Claim,
} from '../../store/exports/runs.js';
import { sweepExports } from '../../store/exports/sweep.js';
import { onQueued } from './bell.js';
import { Chore } from './chore.js';
import { DEFAULT_EXPORT_OPTIONS as DEFAULTS, replicaOf, type ExportOptions } from './options.js';
import { Threads } from './threads.js';

const LOOK_MS = 500;
const SWEEP_MS = 30_000;
const RENEWALS_PER_LEASE = 10;
/** A run that keeps losing its server may be what kills them. */
const MOST_LOSSES = 4;
/** A replica can cancel long reads, so a run that has been lost this often reads the primary. */
const MOST_LOSSES_ON_REPLICA = 2;

export interface RunnerLog {
  warn(message: string): void;
  error(error: unknown): void;
}

/** Takes runs from the queue that all servers share, and deletes files that have expired. */
export class ExportRunner {
  private readonly stopping = new AbortController();
  private readonly working = new Set<Promise<void>>();
  /** When each organisation last had a turn here. */
  private readonly turnsMs = new Map<number, number>();
  private readonly runs: number;
  private readonly leaseMs: number;
  private readonly keepMs: number;
  private readonly threads: Threads;
  private readonly claiming: Chore;
  private readonly sweeping: Chore;

  constructor(
    private readonly database: Database,
    private readonly options: ExportOptions,
    private readonly log: RunnerLog,
  ) {
    this.runs = options.runs ?? DEFAULTS.runs;
    this.leaseMs = options.leaseMs ?? DEFAULTS.leaseMs;
    this.keepMs = (options.keepSeconds ?? DEFAULTS.keepSeconds) * 1000;
    this.threads = new Threads(this.runs, (message) => log.warn(message));
    this.claiming = new Chore(LOOK_MS, () => this.claim().catch(this.complain));
    this.sweeping = new Chore(Math.min(SWEEP_MS, this.keepMs), () =>
      sweepExports(database, this.stopping.signal).catch(this.complain),
    );
    onQueued(database, () => this.claiming.wake());
  }

  /** Hands unfinished runs back to the queue. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.claiming.stop(), this.sweeping.stop()]);
    await Promise.all(this.working);
    await this.threads.close();
  }

  /** A free place goes to the organisation with fewest runs under way, and among equals they take turns. */
  private async claim(): Promise<void> {
    if (this.working.size >= this.runs) return;
    const turnMs = (org: number) => this.turnsMs.get(org) ?? 0;
    const [next] = (await readQueues(this.database))
      .filter(({ waiting }) => waiting > 0)
      .sort((a, b) => a.running - b.running || turnMs(a.org) - turnMs(b.org) || a.oldestMs! - b.oldestMs!);
    if (!next) return;
    this.turnsMs.set(next.org, performance.now());
    const claim = await claimRun(this.database, next.org, this.leaseMs);
    if (!claim) return;
    const work = this.attempt(claim)
      .catch(this.complain)
      .finally(() => {
        this.working.delete(work);
        this.claiming.wake();
      });
    this.working.add(work);
    this.claiming.wake();
  }

  /** The lease is renewed here, since the thread may compute for longer than it lasts. */
  private async attempt(claim: Claim): Promise<void> {
    const { database, leaseMs, stopping } = this;
    if (claim.losses > MOST_LOSSES) {
      return void (await failRun(database, claim, `The run was interrupted ${claim.losses} times.`));
    }
    const lost = new AbortController();
    const abandon = () => lost.abort();
    stopping.signal.addEventListener('abort', abandon);
    const renewing = new Chore(leaseMs / RENEWALS_PER_LEASE, () =>
      renewLease(database, claim, leaseMs).then((held) => held || abandon(), this.complain),
    );
    try {
      stopping.signal.throwIfAborted();
      const replica = claim.losses < MOST_LOSSES_ON_REPLICA ? replicaOf(this.options) : undefined;
      const outcome = await this.threads.run({ databaseUrl: database.url, replica, claim }, lost.signal);
      if ('rows' in outcome) await finishRun(database, claim, outcome, this.keepMs);
      else throw new Refusal(outcome.code, outcome.message);
    } catch (error) {
      await renewing.stop();
      if (stopping.signal.aborted) await releaseRun(database, claim);
      else if (!lost.signal.aborted) await this.giveUp(claim, error);
    } finally {
      stopping.signal.removeEventListener('abort', abandon);
      await renewing.stop();
    }
  }

  /** After trouble that may pass, the lease is left to run out, and the run is then tried again. */
  private async giveUp(claim: Claim, error: unknown): Promise<void> {
    if (isPassing(error) && claim.losses < MOST_LOSSES) {
      return this.log.warn(`Export run ${claim.run} will be tried again. ${error.message}`);
    }
    if (!(error instanceof Refusal)) this.log.error(error);
    const message = error instanceof Refusal ? error.message : "The run failed; the server's log says why.";
    await failRun(this.database, claim, message);
  }

  /** A database that is away is reported by every request already. */
  private readonly complain = (error: unknown): void => {
    if (!isPassing(error)) this.log.error(error);
  };
}

const isPassing = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.code === 'UNAVAILABLE';
