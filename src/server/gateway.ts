import {
  createSourceEventStream,
  type ExecutionResult,
  type FormattedExecutionResult,
  type GraphQLFormattedError,
} from 'graphql';
import type { Logger } from 'pino';
import type { Limits } from '../engine/limits.js';
import type { Mark } from '../engine/log/event.js';
import { formatMark } from '../engine/log/mark.js';
import { after, type MaybeAsync } from '../engine/maybe-async.js';
import { Refusal } from '../engine/refusal.js';
import type { Ledger } from '../loaders/ledger.js';
import type { Context } from '../resolvers/context.js';
import { causeOf, shapeError } from './errors.js';
import { Bill } from './keys/bill.js';
import type { Session } from './keys/keyring.js';
import { explainVariables } from './operations/bad-values.js';
import type { Operation } from './operations/operation.js';
import type { Variables } from './operations/price.js';

/** A response. It has no `data` when the request was refused before any field ran. */
export type Answer = FormattedExecutionResult;

/** A subscription's values, and how each becomes an answer. */
export interface Feed {
  readonly values: AsyncIterableIterator<unknown>;
  answer(value: unknown): MaybeAsync<Answer>;
}

type Billed = Context & { readonly bill: Bill };

const OUTAGE_LOG_MS = 5000;

/** Runs accepted operations for proven keys. Every transport comes through here, so they cannot differ. */
export class Gateway {
  private lastMark?: Mark;
  private lastMarkText = '';
  private outageLoggedMs = 0;

  constructor(
    readonly limits: Limits,
    private readonly log: Pick<Logger, 'error' | 'warn'>,
  ) {}

  run(session: Session, operation: Operation, variables: Variables | undefined): MaybeAsync<Answer> {
    const context = this.contextOf(session, operation);
    const result = context.bill.refusal ? {} : operation.execute(context, variables);
    return after(result, (done) => this.conclude(session, context, done, operation, variables));
  }

  async subscribe(
    session: Session,
    operation: Operation,
    variables: Variables | undefined,
  ): Promise<Feed | Answer> {
    const context = this.contextOf(session, operation);
    const values = context.bill.refusal
      ? {}
      : await createSourceEventStream(operation.argumentsFor(context, variables));
    if (!(Symbol.asyncIterator in values))
      return this.conclude(session, context, values, operation, variables);
    return {
      values: values as AsyncIterableIterator<unknown>,
      answer: (value) =>
        after(operation.execute(context, variables, value), ({ data, errors }) => {
          const { mark, view } = value as { mark?: Mark; view: Mark };
          const extensions = { mark: this.textOf(mark ?? view) };
          return errors
            ? { errors: this.report(errors, session.ledger), data, extensions }
            : { data, extensions };
        }),
    };
  }

  /** The answer to a request that an error stopped. */
  refuse(error: unknown, ledger?: Ledger): Answer & { errors: GraphQLFormattedError[] } {
    return { errors: this.report([error], ledger) };
  }

  private contextOf({ ledger, view, caller, meter }: Session, { price }: Operation): Billed {
    const { limits } = this;
    return { ledger, view, caller, limits, bill: new Bill(meter, limits, price), written: undefined };
  }

  private conclude(
    { ledger, meter }: Session,
    { bill, view, written }: Billed,
    { data, errors }: ExecutionResult,
    operation: Operation,
    variables: Variables | undefined,
  ): Answer {
    if (bill.refusal) return this.refuse(bill.refusal);
    if (data === undefined) {
      bill.cancel();
      return this.refuse(explainVariables(operation, variables) ?? errors![0], ledger);
    }
    const mark = this.textOf(written && written.position >= view.position ? written : view);
    const extensions = { mark, cost: { requested: bill.total, remaining: meter.remaining } };
    return errors ? { errors: this.report(errors, ledger), data, extensions } : { data, extensions };
  }

  /** Shapes errors, and deals with those that are our own fault: the cache may be what is broken. */
  private report(errors: readonly unknown[], ledger?: Ledger): GraphQLFormattedError[] {
    const causes = errors.map(causeOf);
    const fault = causes.findIndex((cause) => !(cause instanceof Refusal));
    if (fault >= 0) {
      this.log.error({ err: causes[fault], org: ledger?.org }, 'request failed');
      ledger?.forget();
    }
    const outage = causes.find((cause) => cause instanceof Refusal && cause.code === 'UNAVAILABLE');
    if (outage && Date.now() - this.outageLoggedMs > OUTAGE_LOG_MS) {
      this.outageLoggedMs = Date.now();
      this.log.warn({ err: outage }, 'refusing requests');
    }
    return errors.map(shapeError);
  }

  /** Requests that arrive together share a view, and writing its mark out costs as much as a cached answer. */
  private textOf(mark: Mark): string {
    if (mark !== this.lastMark) [this.lastMark, this.lastMarkText] = [mark, formatMark(mark)];
    return this.lastMarkText;
  }
}
