import type { Interval, Page, Range } from '../../api/client';
import { askEach, firstKeys, lastActiveDay } from '../../api/discover';
import type { Document } from '../../api/use-query';
import { addDays, dateOf, local } from '../../format';

export interface Bucket {
  readonly start: string;
  readonly open: number;
  readonly close: number;
  readonly min: number;
  readonly max: number;
}

export interface History {
  readonly buckets: Bucket[];
  readonly stockOuts: Interval[];
  readonly inStockShare: number;
}

export type HistoryVariables = { sku: string; range: Range; every: string; location?: string };

export const HISTORY: Document<{ inventoryHistory: History }, HistoryVariables> =
  `query StockHistory($sku: ID!, $range: Range!, $every: Granularity, $location: ID) {
  inventoryHistory(sku: $sku, range: $range, every: $every, location: $location) {
    inStockShare
    stockOuts { start end }
    buckets { start open close min max }
  }
}`;

export interface KnownThen {
  readonly inventory: { known: boolean; available: number };
  readonly inventoryHistory: { buckets: Pick<Bucket, 'open' | 'close'>[] };
}

export const KNOWN_THEN: Document<KnownThen, HistoryVariables & { at: string; knownAt: string }> =
  `query AsKnownThen(
  $sku: ID!, $at: Instant, $knownAt: Mark
  $range: Range!, $every: Granularity, $location: ID
) {
  inventory(sku: $sku, at: $at, location: $location, knownAt: $knownAt) {
    known
    available
  }
  inventoryHistory(
    sku: $sku, range: $range, every: $every, location: $location, knownAt: $knownAt
  ) {
    buckets { open close }
  }
}`;

export interface Attribute {
  readonly name: string;
  readonly value: string;
}

export interface Stock {
  readonly at: string;
  readonly known: boolean;
  readonly available: number;
  readonly attributes: Attribute[];
  readonly locations: { location: string | null; states: { state: string; quantity: number }[] }[];
}

export const STOCK: Document<{ inventory: Stock }, { sku: string; at?: string; location?: string }> =
  `query Stock($sku: ID!, $at: Instant, $location: ID) {
  inventory(sku: $sku, at: $at, location: $location) {
    at
    known
    available
    attributes { name value }
    locations { location states { state quantity } }
  }
}`;

export const WATCH: Document<{ inventoryChanged: { at: string } }, { sku: string; location?: string }> =
  `subscription WatchStock($sku: ID!, $location: ID) {
  inventoryChanged(skus: [$sku], location: $location) { sku at available }
}`;

export interface StockEvent {
  readonly kind: string;
  readonly at: string;
  readonly recordedAt: string;
  readonly voided: boolean;
  readonly body: { quantity: number } & Partial<
    Record<'from' | 'to' | 'state' | 'item' | 'location' | 'event' | 'reason', string>
  >;
}

export const EVENTS: Document<
  { events: Page<StockEvent> },
  { sku: string; range: Range; first: number; after?: string }
> = `query StockEvents($sku: ID!, $range: Range, $first: Int, $after: String) {
  events(subject: SKU, key: $sku, range: $range, first: $first, after: $after) {
    nodes { id kind at recordedAt voided body }
    pageInfo { hasNextPage endCursor }
  }
}`;

export interface Filter {
  readonly name: string;
  readonly in?: string[];
  readonly notIn?: string[];
}

export type Entry = Pick<Stock, 'available' | 'attributes'> & { sku: string };
type CatalogueVariables = {
  at?: string;
  location?: string;
  inStock?: boolean;
  where: Filter[];
  after?: string;
};

export const CATALOGUE: Document<{ catalogue: Page<Entry> & { totalCount: number } }, CatalogueVariables> =
  `query Catalogue(
  $at: Instant, $location: ID, $inStock: Boolean
  $where: [AttributeFilter!], $after: String
) {
  catalogue(
    at: $at, location: $location, inStock: $inStock, where: $where
    first: 25, after: $after
  ) {
    totalCount
    nodes { sku available attributes { name value } }
    pageInfo { hasNextPage endCursor }
  }
}`;

const CANDIDATES = 24;
const SHOWN_DAYS = 30;

/** A SKU worth looking at (the one given, if any) and, if it has been still for days, when it last moved. */
export async function findStock(given?: string): Promise<{ sku: string; untilMs?: number } | null> {
  const skus = given ? [given] : await firstKeys('SKU', CANDIDATES);
  if (skus.length === 0) return null;
  let sku = skus[0];
  const lastDay = await lastActiveDay(async (range, every) => {
    const histories = await askEach<Pick<History, 'buckets'>>(
      skus,
      'inventoryHistory(sku: $key, range: $range, every: $every) { buckets { start open close min max } }',
      { range: ['Range!', range], every: ['Granularity', every] },
    );
    const moving = histories.map(({ buckets }) =>
      buckets.filter(({ open, min, max }, nth) => min !== max || open !== (buckets[nth - 1]?.close ?? open)),
    );
    // Running out is what the chart is best at showing, so it counts for more than a busy day.
    const ranOut = (buckets: Bucket[]) => buckets.filter(({ open, min }) => open > 0 && min <= 0).length;
    const scores = moving.map((buckets) => buckets.length + 3 * Math.min(3, ranOut(buckets)));
    const best = scores.indexOf(Math.max(...scores));
    sku = skus[best];
    return moving[best].map(({ start }) => start);
  }, SHOWN_DAYS);
  const recent = lastDay > addDays(dateOf(Date.now()), -7);
  return { sku, untilMs: recent ? undefined : local(addDays(lastDay, 1)).toMillis() };
}

export const NO_STOCK = { noun: 'stock', kind: 'stockMove' };
