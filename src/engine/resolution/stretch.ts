import type { Fact } from '../log/event.js';

export type Message = Pick<Fact<'message'>, 'at' | 'position' | 'body'>;
type Said = Message['body'];

/** The fields of which a case keeps the last value given. */
export type Labels = Pick<
  Said,
  'region' | 'productCategory' | 'problemCategory' | 'agent' | 'customer' | 'seller' | 'product' | 'problem'
>;

/**
 * All that matters about some consecutive messages of a case. Joining stretches is associative, so a
 * message that lands in the middle of a long case costs a logarithmic number of joins, not a replay.
 */
export interface Stretch {
  readonly whole: Handling;
  /** Up to the first of the closing messages, when the stretch ends in some; else the whole. */
  readonly untilClosed: Handling;
  readonly firstOutcome: Said['outcome'];
  readonly lastOutcome: Said['outcome'];
  readonly oneOutcome: boolean;
  readonly reopened: boolean;
  readonly labels: Labels;
}

/** How a stretch passed between handlers and channels. */
export interface Handling {
  readonly start: number;
  readonly end: number;
  readonly firstHandler: Said['handler'];
  readonly lastHandler: Said['handler'];
  readonly handovers: number;
  readonly transfers: number;
  readonly firstChannel: string | undefined;
  readonly lastChannel: string | undefined;
  /**
   * Whether the message that gave the first channel is already a transfer by its handler, and so cannot
   * count again when an earlier channel turns up. Unknown while nothing comes before that message.
   */
  readonly firstChannelCounted: boolean | undefined;
}

/** Messages count in the order of their own time, then of their place in the log. */
export const inCaseOrder = (a: Message, b: Message): number => a.at - b.at || a.position - b.position;

export function stretchOf({ at, body }: Message): Stretch {
  const whole: Handling = {
    start: at,
    end: at,
    firstHandler: body.handler,
    lastHandler: body.handler,
    handovers: 0,
    transfers: 0,
    firstChannel: body.channel,
    lastChannel: body.channel,
    firstChannelCounted: undefined,
  };
  return {
    whole,
    untilClosed: whole,
    firstOutcome: body.outcome,
    lastOutcome: body.outcome,
    oneOutcome: true,
    reopened: false,
    labels: body,
  };
}

export function joinStretches(earlier: Stretch, later: Stretch): Stretch {
  const whole = joinHandling(earlier.whole, later.whole);
  const continues = later.oneOutcome && later.lastOutcome === earlier.lastOutcome;
  let untilClosed = whole;
  if (continues && later.lastOutcome) untilClosed = earlier.untilClosed;
  else if (later.untilClosed !== later.whole) untilClosed = joinHandling(earlier.whole, later.untilClosed);
  const reopens = earlier.lastOutcome === 'RESOLVED' && later.firstOutcome !== 'RESOLVED';
  return {
    whole,
    untilClosed,
    firstOutcome: earlier.firstOutcome,
    lastOutcome: later.lastOutcome,
    oneOutcome: earlier.oneOutcome && continues,
    reopened: earlier.reopened || later.reopened || reopens,
    labels: joinLabels(earlier.labels, later.labels),
  };
}

function joinHandling(earlier: Handling, later: Handling): Handling {
  const handover = earlier.lastHandler !== later.firstHandler;
  const counted = later.firstChannelCounted ?? handover;
  const hadChannel = earlier.lastChannel !== undefined;
  const switched =
    hadChannel && later.firstChannel !== undefined && later.firstChannel !== earlier.lastChannel;
  return {
    start: earlier.start,
    end: later.end,
    firstHandler: earlier.firstHandler,
    lastHandler: later.lastHandler,
    handovers: earlier.handovers + later.handovers + Number(handover),
    transfers: earlier.transfers + later.transfers + Number(handover) + Number(switched && !counted),
    firstChannel: earlier.firstChannel ?? later.firstChannel,
    lastChannel: later.lastChannel ?? earlier.lastChannel,
    firstChannelCounted: hadChannel ? earlier.firstChannelCounted : counted,
  };
}

function joinLabels(earlier: Labels, later: Labels): Labels {
  return {
    region: later.region ?? earlier.region,
    productCategory: later.productCategory ?? earlier.productCategory,
    problemCategory: later.problemCategory ?? earlier.problemCategory,
    agent: later.agent ?? earlier.agent,
    customer: later.customer ?? earlier.customer,
    seller: later.seller ?? earlier.seller,
    product: later.product ?? earlier.product,
    problem: later.problem ?? earlier.problem,
  };
}
