import type { Subject } from '../log/subjects.js';
import {
  caseInfluences,
  eventInfluences,
  geofenceInfluences,
  saturationInfluences,
  stockInfluences,
  type Influences,
} from './influences.js';
import type { Question } from './question.js';

/** In a row, an instant is milliseconds, a date is YYYY-MM-DD and a mark is a `Mark`. Any can be null. */
export type ColumnType = 'text' | 'integer' | 'float' | 'boolean' | 'instant' | 'date' | 'mark' | 'json';

export type Row = Readonly<Record<string, unknown>>;

export interface ReportDeclaration {
  readonly description: string;
  /** What its `keys` are keys of. Its rows are sorted by that key, which is the first column. */
  readonly subject?: Subject;
  readonly range?: 'required' | 'optional';
  /** Whether it takes `at`. */
  readonly at?: true;
  readonly columns: Readonly<Record<string, ColumnType>>;
  readonly influences: (question: Question) => Influences;
  /** A row's GeoJSON geometry, for a report that can be put on a map. */
  readonly geometry?: (row: Row) => unknown;
  /** What stands for a row in JSON Lines, where that is not its columns. */
  readonly line?: (row: Row) => unknown;
}

const saturation = { subject: 'SHOPPER', range: 'required', influences: saturationInfluences } as const;
const minutes = { workedMinutes: 'float', batchedMinutes: 'float' } as const;
const totals = { orders: 'integer', ...minutes, availableMinutes: 'float', saturation: 'float' } as const;

/** Every report. Its arguments' checks, its scopes, its formats and its sharing follow from this. */
const DECLARATIONS = {
  INVENTORY: {
    description: 'Each quantity of stock at an instant, by SKU, location and state.',
    subject: 'SKU',
    at: true,
    columns: { sku: 'text', location: 'text', state: 'text', quantity: 'integer' },
    influences: stockInfluences,
  },
  SATURATION_BY_SHOPPER: {
    ...saturation,
    description: "Each shopper's totals over the range.",
    columns: { shopper: 'text', ...totals },
  },
  SATURATION_BY_DAY: {
    ...saturation,
    description: "Each shopper's local days with work or a shift.",
    columns: { shopper: 'text', date: 'date', ...totals, availableFrom: 'text', provisional: 'boolean' },
  },
  SATURATION_BY_HOUR: {
    ...saturation,
    description: "Each shopper's local hours with work or a shift.",
    columns: {
      shopper: 'text',
      date: 'date',
      hour: 'integer',
      start: 'instant',
      end: 'instant',
      ...minutes,
      shiftMinutes: 'float',
      saturation: 'float',
    },
  },
  CASES: {
    description: 'Each case whose first message is in the range.',
    subject: 'CASE',
    range: 'required',
    columns: {
      id: 'text',
      start: 'instant',
      end: 'instant',
      status: 'text',
      route: 'text',
      transfers: 'integer',
      reopened: 'boolean',
      durationSeconds: 'float',
      region: 'text',
      productCategory: 'text',
      problemCategory: 'text',
      channel: 'text',
      agent: 'text',
      seller: 'text',
    },
    influences: caseInfluences,
  },
  GEOFENCES: {
    description: "Each location's fence at an instant.",
    subject: 'LOCATION',
    at: true,
    columns: {
      location: 'text',
      name: 'text',
      status: 'text',
      latitude: 'float',
      longitude: 'float',
      centerLatitude: 'float',
      centerLongitude: 'float',
      areaSquareMeters: 'float',
      offsetMeters: 'float',
      shipments: 'integer',
      pings: 'integer',
      geometry: 'json',
    },
    influences: geofenceInfluences,
    geometry: ({ geometry }) => geometry,
  },
  VISITS: {
    description: 'Each stop of the shipments whose first ping is in the range, by the fences at an instant.',
    subject: 'SHIPMENT',
    range: 'required',
    at: true,
    columns: {
      shipment: 'text',
      sequence: 'integer',
      location: 'text',
      visited: 'boolean',
      arrivedAt: 'instant',
      departedAt: 'instant',
      outOfOrder: 'boolean',
      status: 'text',
      latitude: 'float',
      longitude: 'float',
    },
    influences: geofenceInfluences,
    geometry: ({ latitude, longitude }) =>
      latitude == null ? null : { type: 'Point', coordinates: [longitude, latitude] },
  },
  EVENTS: {
    description: 'The log, in order. As JSON Lines it can be imported.',
    range: 'optional',
    columns: {
      id: 'text',
      kind: 'text',
      at: 'instant',
      recordedAt: 'instant',
      mark: 'mark',
      voided: 'boolean',
      body: 'json',
    },
    influences: eventInfluences,
    line: ({ id, kind, body }) => ({ id, [kind as string]: body }),
  },
} satisfies Record<string, ReportDeclaration>;

export type Report = keyof typeof DECLARATIONS;
export const REPORTS: Readonly<Record<Report, ReportDeclaration>> = DECLARATIONS;
export const REPORT_NAMES = Object.keys(REPORTS) as Report[];
