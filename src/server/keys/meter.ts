import { Refusal } from '../../engine/refusal.js';
import { MINUTE_MS, SECOND_MS } from '../../engine/time/instant.js';
import type { Usage, UsageReport } from '../../store/api-key-usage.js';

/** How stale the stored `lastUsedAt` of a key with no budget may be. */
const LAST_USED_MS = 10 * SECOND_MS;

/**
 * One key's budget as this server knows it: the last total that it heard from the database, plus what it has
 * spent since. A request only counts here, and `shareUsage` does the talking. The minute starts at the key's
 * first request, and what servers together overspend before they hear of each other comes out of the next.
 */
export class Meter {
  private windowMs = 0;
  private spent = 0;
  private unreported = 0;
  private lastUsedMs = 0;
  private reportedUseMs = 0;

  constructor(
    readonly org: number,
    readonly id: string,
    readonly budget: number | null,
  ) {}

  get remaining(): number | null {
    return this.budget === null ? null : Math.max(0, this.budget - this.spent);
  }

  touch(nowMs: number): void {
    this.lastUsedMs = nowMs;
    const minutes = Math.floor((nowMs - this.windowMs) / MINUTE_MS);
    if (minutes < 1) return;
    this.spent = Math.max(0, this.spent - (this.budget ?? 0) * minutes);
    this.unreported = 0;
    this.windowMs = nowMs;
  }

  charge(cost: number): void {
    if (this.budget === null) return;
    if (this.spent + cost > this.budget) throw this.refusal(cost, this.budget);
    this.spent += cost;
    this.unreported += cost;
  }

  /** What the database has yet to be told, if anything worth a write. */
  report(final: boolean): UsageReport | undefined {
    const { id, windowMs, lastUsedMs, unreported } = this;
    if (unreported === 0 && lastUsedMs <= this.reportedUseMs + (final ? 0 : LAST_USED_MS)) return undefined;
    return { id, budget: this.budget ?? 0, windowMs, spent: unreported, lastUsedMs };
  }

  /** Takes in the database's total, which includes `report`. */
  hear(total: Usage, report?: UsageReport): void {
    if (report) this.reportedUseMs = report.lastUsedMs;
    if (report?.windowMs === this.windowMs) this.unreported -= report.spent;
    if (total.windowMs + MINUTE_MS <= this.windowMs) return;
    this.windowMs = total.windowMs;
    this.spent = total.spent + this.unreported;
  }

  private refusal(cost: number, budget: number): Refusal {
    const retryAfterSeconds = Math.max(
      1,
      Math.ceil((this.windowMs + MINUTE_MS - this.lastUsedMs) / SECOND_MS),
    );
    const advice = cost > budget ? 'Ask for less at a time.' : `Try again in ${retryAfterSeconds} s.`;
    return new Refusal(
      'RATE_LIMITED',
      `This request costs ${cost}, and the API key has ${this.remaining} left of its ${budget} a minute. ${advice}`,
      { retryAfterSeconds },
    );
  }
}
