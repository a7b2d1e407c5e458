import type { Limits } from '../../engine/limits.js';
import { overLimit } from '../../engine/refusal.js';
import type { Price, Variables } from '../operations/price.js';
import type { Meter } from './meter.js';

/**
 * What one request pays. The part of the price that depends on variables is charged as the first root field
 * is about to run, because the executor has coerced them by then, and coercing 5,000 events twice is slow.
 */
export class Bill {
  total = 0;
  /** Why the request may not run, once that is known. */
  refusal?: unknown;
  private varying: Price['varying'];

  constructor(
    private readonly meter: Meter,
    private readonly limits: Limits,
    price: Price,
  ) {
    this.varying = price.varying;
    this.raiseTo(price.fixed);
  }

  /** Throws the refusal, for each root field that asks. */
  settle(variables: Variables): void {
    const { varying } = this;
    this.varying = undefined;
    if (varying && !this.refusal) this.raiseTo(this.total + varying(variables));
    if (this.refusal) throw this.refusal as Error;
  }

  cancel(): void {
    this.meter.refund(this.total);
    this.total = 0;
  }

  private raiseTo(cost: number): void {
    try {
      if (cost > this.limits.cost) {
        this.cancel();
        throw overLimit(`The request costs ${cost}`, this.limits.cost);
      }
      this.meter.charge(cost, this.total);
      this.total = cost;
    } catch (refusal) {
      this.total = 0;
      this.refusal = refusal;
    }
  }
}
