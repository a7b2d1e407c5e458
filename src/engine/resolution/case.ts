import type { Fold } from '../log/fold.js';
import { compareText } from '../text-order.js';
import { SECOND_MS } from '../time/instant.js';
import { inCaseOrder, joinStretches, stretchOf, type Message, type Stretch } from './stretch.js';

// Stored summaries hold places in these two lists.
export const STATUSES = ['OPEN', 'RESOLVED', 'ABANDONED'] as const;
export const ROUTES = [
  'ROBOT_ONLY',
  'HUMAN_ONLY',
  'ROBOT_TO_HUMAN',
  'HUMAN_TO_ROBOT',
  'BACK_AND_FORTH',
] as const;

/** What a message can mention, and the field that does. */
export const MENTIONS = {
  CUSTOMER: 'customer',
  SELLER: 'seller',
  PRODUCT: 'product',
  PROBLEM: 'problem',
  AGENT: 'agent',
} as const;
export type Mentioned = keyof typeof MENTIONS;

export interface AttributeName {
  readonly subject: Mentioned;
  readonly name: string;
}

/** The attribute that stands in for each of these labels where no message gives it. */
export const FALLBACKS = {
  region: { subject: 'CUSTOMER', name: 'region' },
  productCategory: { subject: 'PRODUCT', name: 'category' },
  problemCategory: { subject: 'PROBLEM', name: 'category' },
} as const satisfies Record<string, AttributeName>;

export const LABELS = ['region', 'productCategory', 'problemCategory', 'channel', 'agent', 'seller'] as const;
export type Label = (typeof LABELS)[number];

/** What a case's own messages say of it. Statuses and routes are places in their lists. */
export interface Summary extends Record<Label, string | null> {
  readonly id: string;
  readonly start: number;
  /** From the first message to the last. */
  readonly lengthMs: number;
  /** From the first message to the one that closed the case, or to the last of an open case. */
  readonly durationMs: number;
  readonly status: number;
  readonly route: number;
  readonly transfers: number;
  readonly reopened: number;
}

/** A case as callers see it. */
export interface Case extends Record<Label, string | null> {
  readonly id: string;
  readonly start: number;
  readonly end: number;
  readonly status: (typeof STATUSES)[number];
  readonly route: (typeof ROUTES)[number];
  readonly transfers: number;
  readonly reopened: boolean;
  readonly durationSeconds: number | null;
}

/** A case's messages from every stream, in the order in which they count, without their text. */
export const MESSAGES: Fold<readonly Message[], 'message'> = {
  name: 'messages',
  subject: 'CASE',
  kinds: ['message'],
  empty: [],
  apply: (messages, facts) => messages.concat(facts.map(messageOf)).sort(inCaseOrder),
  sizeBytes(messages) {
    let bytes = 16;
    for (const { body } of messages) {
      bytes += 200;
      for (const name in body) bytes += 16 + (body[name as keyof typeof body]?.length ?? 0);
    }
    return bytes;
  },
};

const messageOf = ({ at, position, body }: Message): Message => ({
  at,
  position,
  body: body.text === undefined ? body : { ...body, text: undefined },
});

/** The stretch of all of a case's messages, of which there is at least one. */
export const wholeCase = (messages: readonly Message[]): Stretch =>
  messages.map(stretchOf).reduce(joinStretches);

export function summarise(
  id: string,
  { whole, untilClosed, lastOutcome, reopened, labels }: Stretch,
): Summary {
  const { handovers, firstHandler } = untilClosed;
  return {
    id,
    start: whole.start,
    lengthMs: whole.end - whole.start,
    durationMs: untilClosed.end - whole.start,
    status: STATUSES.indexOf(lastOutcome ?? 'OPEN'),
    route: Math.min(2 * handovers + Number(firstHandler === 'HUMAN'), ROUTES.length - 1),
    transfers: untilClosed.transfers,
    reopened: Number(reopened),
    region: labels.region ?? null,
    productCategory: labels.productCategory ?? null,
    problemCategory: labels.problemCategory ?? null,
    channel: whole.firstChannel ?? null,
    agent: labels.agent ?? null,
    seller: labels.seller ?? null,
  };
}

export function caseOf(summary: Summary): Case {
  const status = STATUSES[summary.status];
  return {
    id: summary.id,
    start: summary.start,
    end: summary.start + summary.lengthMs,
    status,
    route: ROUTES[summary.route],
    transfers: summary.transfers,
    reopened: summary.reopened === 1,
    durationSeconds: status === 'RESOLVED' ? summary.durationMs / SECOND_MS : null,
    region: summary.region,
    productCategory: summary.productCategory,
    problemCategory: summary.problemCategory,
    channel: summary.channel,
    agent: summary.agent,
    seller: summary.seller,
  };
}

/** An attribute's values as one label, so that a case falls in one group: several are sorted and joined. */
export function labelOf(values: readonly (string | null)[]): string | null {
  if (values.length === 1) return values[0];
  const distinct = [...new Set(values)].filter((value) => value !== null);
  return distinct.length === 0 ? null : distinct.sort(compareText).join(', ');
}
