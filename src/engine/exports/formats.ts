import type { Mark } from '../log/event.js';
import { formatMark } from '../log/mark.js';

/** Each format's media type. Its name in lower case is its file extension. */
export const MEDIA_TYPES = {
  CSV: 'text/csv; charset=utf-8',
  JSONL: 'application/x-ndjson; charset=utf-8',
  PARQUET: 'application/vnd.apache.parquet',
  GEOJSON: 'application/geo+json',
};

export type Format = keyof typeof MEDIA_TYPES;
export const FORMATS = Object.keys(MEDIA_TYPES) as Format[];

export const fileNameOf = (report: string, format: Format, mark: Mark): string =>
  `${report.replaceAll('_', '-')}-${formatMark(mark)}.${format}`.toLowerCase();
