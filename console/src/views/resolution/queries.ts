import { ask, type Page, type Range } from '../../api/client';
import { firstKeys, highestKey, lastActiveDay } from '../../api/discover';
import type { Document } from '../../api/use-query';

export interface Filter {
  readonly dim: string;
  readonly in: (string | null)[];
}

/** The cases that every panel of the report is about, and the rules that they are judged by. */
export interface Question {
  readonly range: Range;
  readonly where: Filter[];
  readonly rules: { maxTransfers?: number; assumeResolvedAfterMinutes?: number };
}

export interface Group {
  readonly key: (string | null)[];
  readonly cases: number;
  readonly rate: number | null;
  readonly oneTimeRate: number | null;
  readonly duration: { medianSeconds: number | null; p90Seconds: number | null };
}

export interface Bin {
  readonly fromSeconds: number;
  readonly toSeconds: number | null;
  readonly cases: number;
}

type Total = Group & Record<'resolved' | 'abandoned' | 'open' | 'reopened', number>;
type Report<Fields> = { resolutionRate: Fields };

const DECLARED = '$range: Range!, $where: [DimensionFilter!], $rules: ResolutionRules';
const PASSED = 'range: $range, where: $where, rules: $rules';

export const TREND: Document<
  Report<{ total: Total; groups: Group[] }>,
  Question & { every: string }
> = `query Trend(
  $every: Dimension!
  ${DECLARED}
) {
  resolutionRate(dim: [$every], ${PASSED}) {
    total {
      cases resolved abandoned open reopened rate oneTimeRate
      duration { medianSeconds p90Seconds }
    }
    groups { key cases rate oneTimeRate }
  }
}`;

export const DURATIONS: Document<
  Report<{ total: { duration: { histogram: Bin[] } } }>,
  Question
> = `query Durations(${DECLARED}) {
  resolutionRate(${PASSED}) {
    total { duration { histogram { fromSeconds toSeconds cases } } }
  }
}`;

export const ROUTES: Document<Report<{ groups: Group[] }>, Question> = `query Routes(${DECLARED}) {
  resolutionRate(dim: [ROUTE], ${PASSED}) {
    groups { key cases rate }
  }
}`;

export type PivotVariables = Question & { dim: string[]; byAttribute: { subject: string; name: string }[] };

export const PIVOT: Document<Report<{ groups: Group[] }>, PivotVariables> = `query Pivot(
  $dim: [Dimension!]!, $byAttribute: [AttributeDimension!]!
  ${DECLARED}
) {
  resolutionRate(
    dim: $dim, byAttribute: $byAttribute, ${PASSED}
  ) {
    groups { key cases rate oneTimeRate duration { medianSeconds p90Seconds } }
  }
}`;

export interface Message {
  readonly at: string;
  readonly voided: boolean;
  readonly body: { handler: 'ROBOT' | 'HUMAN' } & Partial<
    Record<'outcome' | 'channel' | 'text' | 'agent', string>
  >;
}

export type Case = {
  readonly id: string;
  readonly start: string;
  readonly status: 'OPEN' | 'RESOLVED' | 'ABANDONED';
  readonly route: string;
  readonly transfers: number;
  readonly reopened: boolean;
  readonly durationSeconds: number | null;
  readonly messages?: Message[];
} & Record<'region' | 'productCategory' | 'problemCategory' | 'channel' | 'agent' | 'seller', string | null>;

export const CASES: Document<
  { cases: Page<Case> & { totalCount: number } },
  Omit<Question, 'rules'> & { after?: string }
> = `query Cases($range: Range!, $where: [DimensionFilter!], $after: String) {
  cases(range: $range, where: $where, first: 10, after: $after) {
    totalCount
    nodes { id start status route transfers durationSeconds problemCategory }
    pageInfo { hasNextPage endCursor }
  }
}`;

/** Messages are raw events, which not every key may read. */
export const caseQuery = (withMessages: boolean): Document<{ case: Case | null }, { id: string }> =>
  `query Case($id: ID!) {
  case(id: $id) {
    start status route transfers reopened durationSeconds
    region productCategory problemCategory channel agent seller${withMessages ? '\n    messages { at voided body }' : ''}
  }
}`;

export async function findCases(): Promise<{ lastDay: string } | null> {
  if ((await firstKeys('CASE')).length === 0) return null;
  const lastDay = await lastActiveDay(async (range, every) => {
    const { resolutionRate } = await ask<Report<{ groups: Group[] }>>(
      'query ($range: Range!, $every: Dimension!) { resolutionRate(dim: [$every], range: $range) { groups { key } } }',
      { range, every },
    );
    return resolutionRate.groups.map(({ key }) => key[0]!);
  });
  return { lastDay };
}

/** The case that changed hands most has the most to show. */
export const findCase = () => highestKey('CASE', 40, 'case(id: $key)', 'transfers');

export const NO_CASES = { noun: 'support cases', kind: 'message' };
