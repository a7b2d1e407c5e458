import { DAY_MS } from '../../time/instant.js';
import type { AttributeName, Mentioned, Summary } from '../case.js';
import type { Columns } from './columns.js';

/**
 * What a case, or one attribute of a key, was from one position of the log until another. An event makes
 * at most one version in a table, so `since` identifies it there.
 */
export interface Version {
  readonly since: number;
  /** 0 while the version is not known to have ended. */
  readonly until: number;
  /** Whether this row tells of the version's beginning (1), of its end (-1) or of both (0). */
  readonly sign: number;
}

/**
 * A mentioned key is held as its number: the position of the first event that named it, or 0 for none.
 * Joining a million customers then takes sorted integers and no strings.
 */
export interface CaseVersion extends Version, Summary, Readonly<Record<Mentioned, number>> {}

export interface AttributeVersion extends Version {
  readonly key: number;
  readonly value: string;
}

export interface Layout {
  /** In their stored order. */
  readonly columns: Readonly<Record<string, keyof Columns>>;
  /** The column that rows are sorted by, before `since`. */
  readonly order: string;
  /** Stored blocks are cut where the order passes a multiple of this. */
  readonly partWidth: number;
}

export const CASES = 'cases';
export const attributeTable = ({ subject, name }: AttributeName): string => `${subject}.${name}`;

const CASE_COLUMNS = {
  since: 'number',
  until: 'number',
  id: 'text',
  start: 'number',
  lengthMs: 'number',
  durationMs: 'number',
  status: 'number',
  route: 'number',
  transfers: 'number',
  reopened: 'number',
  region: 'text',
  productCategory: 'text',
  problemCategory: 'text',
  channel: 'text',
  agent: 'text',
  seller: 'text',
  CUSTOMER: 'key',
  SELLER: 'key',
  PRODUCT: 'key',
  PROBLEM: 'key',
  AGENT: 'key',
} as const satisfies Record<Exclude<keyof CaseVersion, 'sign'>, keyof Columns>;

const ATTRIBUTE_COLUMNS = { since: 'number', until: 'number', key: 'number', value: 'text' } as const;

type ColumnTypes = typeof CASE_COLUMNS & typeof ATTRIBUTE_COLUMNS;
export type ColumnName = keyof ColumnTypes;
export type ColumnNamed<Name extends ColumnName> = Columns[ColumnTypes[Name]];

const CASE_LAYOUT: Layout = { columns: CASE_COLUMNS, order: 'start', partWidth: DAY_MS };
const ATTRIBUTE_LAYOUT: Layout = { columns: ATTRIBUTE_COLUMNS, order: 'key', partWidth: 2 ** 17 };

export const layoutOf = (table: string): Layout => (table === CASES ? CASE_LAYOUT : ATTRIBUTE_LAYOUT);

export const columnNames = (table: string): ColumnName[] =>
  Object.keys(layoutOf(table).columns) as ColumnName[];
