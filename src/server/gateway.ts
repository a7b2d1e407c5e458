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
import { overLimit, Refusal } from '../engine/refusal.js';
import type { Ledger } from '../loaders/ledger.js';
import type { Context } from '../resolvers/context.js';
import { causeOf, shapeError } from './errors.js';
import type { Session } from './keys/keyring.js';
import type { Operation } from './operations/operation.js';
import type { Variables } from './operations/variables.js';

/** A response. It has no `data` when the request was refused before any field ran. */
export type Answer = FormattedExecutionResult;

/** A subscription's values, and how each becomes an answer. */
export interface Feed {
  next(): Promise<IteratorResult<unknown>>;
  answer(value: unknown): MaybeAsync<Answer>;
  /** Must be called, however the feed ends. */
  close(): Promise<void>;
}

interface Call {
  readonly context: Context;
  readonly variables: Variables;
  readonly cost: number;
}

const MOST_FEEDS = 50_000;
const OUTAGE_LOG_MS = 5000;

/** Runs accepted operations for proven keys. Every transport comes through here, so they cannot differ. */
export class Gateway {
  private lastMark?: Mark;
  private lastMarkText = '';
  private outageLoggedMs = 0;
  private feeds = 0;

  constructor(
    readonly limits: Limits,
    private readonly log: Pick<Logger, 'error' | 'warn'>,
  ) {}

  run(session: Session, operation: Operation, given: Variables | undefined): MaybeAsync<Answer> {
    const call = this.admit(session, operation, given);
    if (!('context' in call)) return call;
    return after(operation.execute(call.context, call.variables), (result) =>
      this.conclude(session, call, result),
    );
  }

  async subscribe(
    session: Session,
    operation: Operation,
    given: Variables | undefined,
  ): Promise<Feed | Answer> {
    if (this.feeds >= MOST_FEEDS)
      return this.refuse(
        new Refusal('UNAVAILABLE', 'The server has too many subscriptions; try again later.'),
      );
    const call = this.admit(session, operation, given);
    if (!('context' in call)) return call;
    const { context, variables } = call;
    const stream = await createSourceEventStream(operation.argumentsFor(context, variables));
    if (!(Symbol.asyncIterator in stream)) return { errors: this.report(stream.errors!, session.ledger) };

    const values = stream[Symbol.asyncIterator]();
    let isOpen = true;
    this.feeds += 1;
    return {
      next: () => values.next(),
      answer: (value) => {
        const { mark, view } = value as { mark?: Mark; view: Mark };
        return after(operation.execute(context, variables, value), (result) =>
          this.answerOf(session, result, { mark: this.textOf(mark ?? view) }),
        );
      },
      close: async () => {
        if (isOpen) this.feeds -= 1;
        isOpen = false;
        await values.return?.();
      },
    };
  }

  /** The answer to a request that an error stopped. */
  refuse(error: unknown, ledger?: Ledger): Answer & { errors: GraphQLFormattedError[] } {
    return { errors: this.report([error], ledger) };
  }

  /** Reads the variables and takes the price, before anything runs. A request that is refused costs nothing. */
  private admit(
    { ledger, view, caller, meter }: Session,
    { readVariables, price }: Operation,
    given: Variables | undefined,
  ): Call | Answer {
    const { limits } = this;
    try {
      const variables = readVariables(given);
      const [buckets, cost] = [price.buckets(variables), price.cost(variables)];
      if (buckets > limits.buckets)
        throw overLimit(`The request's ranges have about ${buckets} buckets`, limits.buckets);
      if (cost > limits.cost) throw overLimit(`The request costs ${cost}`, limits.cost);
      meter.charge(cost);
      return { context: { ledger, view, caller, limits, written: undefined }, variables, cost };
    } catch (error) {
      return this.refuse(error);
    }
  }

  private conclude(
    session: Session,
    { context: { view, written }, cost }: Call,
    result: ExecutionResult,
  ): Answer {
    const mark = this.textOf(written && written.position >= view.position ? written : view);
    return this.answerOf(session, result, {
      mark,
      cost: { requested: cost, remaining: session.meter.remaining },
    });
  }

  private answerOf(
    { ledger }: Session,
    { data = null, errors }: ExecutionResult,
    extensions: Answer['extensions'],
  ): Answer {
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
