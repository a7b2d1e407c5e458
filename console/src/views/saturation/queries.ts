import { ask, type Interval, type Page, type Range } from '../../api/client';
import { firstKeys, lastActiveDay } from '../../api/discover';
import type { Document } from '../../api/use-query';
import { addDays, dateOf } from '../../format';

export interface Hour extends Interval {
  readonly workedMinutes: number;
  readonly batchedMinutes: number;
  readonly saturation: number;
}

export interface Order {
  readonly order: string;
  readonly start: string;
  readonly end: string | null;
  readonly role: string | null;
}

export interface ShopperDay {
  readonly shopper: string;
  readonly date: string;
  readonly known: boolean;
  readonly saturation: number | null;
  readonly workedMinutes: number;
  readonly batchedMinutes: number;
  readonly availableMinutes: number;
  readonly availableFrom: 'SHIFTS' | 'ACTIVE_HOURS';
  readonly provisional: boolean;
  readonly hours: Hour[];
  readonly orders: Order[];
  readonly shifts: Interval[];
}

export const SHOPPER_DAY: Document<
  { saturation: ShopperDay },
  { shopper: string; date: string; role?: string }
> = `query ShopperDay($shopper: ID!, $date: LocalDate!, $role: String) {
  saturation(shopper: $shopper, date: $date, role: $role) {
    shopper date known provisional
    saturation workedMinutes batchedMinutes availableMinutes availableFrom
    hours { start end workedMinutes batchedMinutes saturation }
    orders { order start end role }
    shifts { start end }
  }
}`;

export type Roster = Page<Pick<ShopperDay, 'shopper' | 'saturation' | 'batchedMinutes' | 'availableFrom'>> & {
  totalCount: number;
};

export const ROSTER: Document<{ saturations: Roster }, { date: string; role?: string; after?: string }> =
  `query Roster($date: LocalDate!, $role: String, $after: String) {
  saturations(date: $date, role: $role, first: 50, after: $after) {
    totalCount
    nodes { shopper saturation batchedMinutes availableFrom }
    pageInfo { hasNextPage endCursor }
  }
}`;

export interface FleetBucket {
  readonly start: string;
  readonly shoppersWorking: number;
  readonly workedMinutes: number;
  readonly availableMinutes: number;
}

export const FLEET: Document<
  { fleetSaturation: FleetBucket[] },
  { range: Range; every: string; role?: string }
> = `query Fleet($range: Range!, $every: Granularity, $role: String) {
  fleetSaturation(range: $range, every: $every, role: $role) {
    start shoppersWorking workedMinutes availableMinutes saturation
  }
}`;

/** The last day with work, passing over today, which is unfinished, if the day before had work too. */
export async function findWork(): Promise<{ shopper: string; date: string } | null> {
  const [shopper] = await firstKeys('SHOPPER');
  if (shopper === undefined) return null;
  const today = dateOf(Date.now());
  const date = await lastActiveDay(async (range, every) => {
    const { fleetSaturation } = await ask<{ fleetSaturation: FleetBucket[] }>(FLEET, { range, every });
    const worked = fleetSaturation.filter((each) => each.workedMinutes > 0).map(({ start }) => dateOf(start));
    return worked.includes(addDays(today, -1)) ? worked.filter((each) => each < today) : worked;
  });
  return { shopper, date };
}

export const NO_WORK = { noun: 'orders or shifts', kind: 'order' };
