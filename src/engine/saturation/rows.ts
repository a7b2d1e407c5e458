import type { LocalDate } from '../time/calendar.js';
import type { AvailabilitySource, Period, WorkHour } from './period.js';

export interface ShopperRow {
  readonly shopper: string;
  readonly orders: number;
  readonly workedMinutes: number;
  readonly batchedMinutes: number;
  readonly availableMinutes: number;
  readonly saturation: number | null;
}

export interface DayRow extends ShopperRow {
  readonly date: LocalDate;
  readonly availableFrom: AvailabilitySource;
  readonly provisional: boolean;
}

export interface HourRow extends WorkHour {
  readonly shopper: string;
  readonly date: LocalDate;
}

/** A report's rows for one shopper, in time order. */
export type Rows<Row> = (shopper: string, period: Period) => Iterable<Row>;

export const shopperRows: Rows<ShopperRow> = (shopper, period) => {
  const row = totalsOf(shopper, period);
  return row.orders > 0 || row.availableMinutes > 0 ? [row] : [];
};

export const dayRows: Rows<DayRow> = function* (shopper, period) {
  for (const [date, day] of period.days()) {
    const { orders, workedMinutes, batchedMinutes, availableMinutes, saturation } = totalsOf(shopper, day);
    const { availableFrom, provisional } = day;
    yield {
      shopper,
      date,
      orders,
      workedMinutes,
      batchedMinutes,
      availableMinutes,
      saturation,
      availableFrom,
      provisional,
    };
  }
};

export const hourRows: Rows<HourRow> = function* (shopper, period) {
  for (const [date, day] of period.days()) {
    for (const { hour, start, end, workedMinutes, batchedMinutes, shiftMinutes, saturation } of day.hours) {
      yield { shopper, date, hour, start, end, workedMinutes, batchedMinutes, shiftMinutes, saturation };
    }
  }
};

function totalsOf(shopper: string, period: Period): ShopperRow {
  const { orderCount, workedMinutes, batchedMinutes, availableMinutes, saturation } = period;
  return { shopper, orders: orderCount, workedMinutes, batchedMinutes, availableMinutes, saturation };
}
