import type { Readable } from 'node:stream';
import { DEFAULT_LIMITS } from '../../engine/limits.js';
import { badInput, located, Refusal, shown } from '../../engine/refusal.js';
import { parseTimeZone } from '../../engine/time/zone.js';
import type { Format } from '../read-block.js';
import type { Settled } from '../table/conventions.js';
import { formatReader } from '../table/date-format.js';
import { findDelimiter, findHeader, HEADER_ROWS } from '../table/header.js';
import { columnsWanted, layOut } from '../table/layout.js';
import { parseKind, parseMapping, type TableOptions } from '../table/mapping.js';
import type { Block } from './blocks.js';
import { openBytes, type Bytes } from './bytes.js';
import { peek } from './peek.js';
import { splitRows } from './rows.js';
import { decodeText } from './text.js';

export interface SourceOptions extends TableOptions {
  readonly encoding?: string;
  readonly maxRowBytes?: number;
  /** The zone of local times when `timeZone` is left out. */
  readonly defaultTimeZone: string;
  /** Whether JSON Lines are wanted as they arrive. */
  readonly live?: boolean;
}

/** A file whose form is known, and whose rows are still to be read. */
export interface Source extends Pick<Bytes, 'share' | 'digest' | 'close'> {
  readonly format: Format;
  readonly blocks: AsyncIterable<Block>;
  readonly settled?: Settled;
  readonly sheet?: string;
  /** The workbook's other visible sheets, unless one was asked for. */
  readonly otherSheets?: readonly string[];
}

const ZIP = '504b0304';
const OTHER_FILES: Record<string, string | undefined> = {
  d0cf11e0: 'an old Excel file, or a workbook with a password',
  '50415231': 'a Parquet file',
  '25504446': 'a PDF',
};
const TABLE_OPTIONS = [
  'map',
  'set',
  'value',
  'null',
  'timeZone',
  'dateFormat',
  'decimal',
  'delimiter',
] as const;

/** Tells a file's form from its content, never its name, and finds a table's header. */
export async function openSource(from: string | Readable, options: SourceOptions): Promise<Source> {
  const bytes = await openBytes(from);
  try {
    return { ...bytes, ...(await openRows(bytes, options)) };
  } catch (error) {
    bytes.close();
    throw error;
  }
}

type Rows = Pick<Source, 'format' | 'blocks'> & Partial<Source>;

async function openRows(bytes: Bytes, options: SourceOptions): Promise<Rows> {
  const rowBytes = options.maxRowBytes ?? DEFAULT_LIMITS.rowBytes;
  const other = OTHER_FILES[bytes.magic];
  if (other) throw badInput(`This is ${other}; save it as plain XLSX, CSV or JSON Lines.`);
  if (bytes.magic === ZIP) return openSheet(bytes, options, rowBytes);
  if (options.sheet !== undefined) throw badInput('--sheet is for XLSX files, and this is not one.');

  const decoded = decodeText(bytes, options.encoding, options.live && options.as === undefined);
  const start = await peek(decoded, (texts) => texts.length > 100 || /\S/.test(texts.at(-1) ?? ''));
  const opening = start.head.join('').trimStart();
  if (/^\[\s*[{\]]/.test(opening)) {
    throw badInput('This is one JSON array; give one event a line, as "jq -c .[]" would write them.');
  }
  if (opening.startsWith('{') || (opening === '' && options.as === undefined)) {
    const unfit = TABLE_OPTIONS.find((name) => options[name] !== undefined);
    if (unfit) {
      const option = `--${unfit.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;
      throw badInput(`${option} is for tables. JSON Lines hold whole events, with an offset on each time.`);
    }
    const kind = options.as === undefined ? undefined : parseKind(options.as);
    return { format: { kind }, blocks: splitRows(start.all, { rowBytes, live: options.live }) };
  }

  const { head, all } = await peek(start.all, (texts) => texts.join('').length > 65_536);
  const sample = head.join('');
  const lines = sample.split(/[\r\n]+/, HEADER_ROWS);
  const delimiter = options.delimiter ?? findDelimiter(lines, columnsWanted(parseMapping(options)));
  const endsInReturns = sample.split('\r').length > 2 * sample.split('\n').length - 1;
  const texts = endsInReturns ? withLineFeeds(all) : all;
  return openTable(splitRows(texts, { rowBytes, delimiter }), delimiter, options, false);
}

/** The first sheet that has the columns, so that a cover or a page of notes is passed over. */
async function openSheet(bytes: Bytes, options: SourceOptions, rowBytes: number): Promise<Rows> {
  parseMapping(options);
  const { openWorkbook } = await import('./workbook.js');
  const { sheets, ...workbook } = await openWorkbook(bytes.pieces, options.sheet, rowBytes);
  let failure: unknown;
  for (const sheet of sheets) {
    try {
      const otherSheets = sheets.filter((other) => other !== sheet).map(({ name }) => name);
      return {
        ...workbook,
        ...(await openTable(sheet.rows(), ',', options, true)),
        sheet: sheet.name,
        otherSheets,
      };
    } catch (error) {
      failure ??=
        sheets.length > 1
          ? located(error, `No sheet fits (--sheet names one). In ${shown(sheet.name)}`)
          : error;
      if (!(error instanceof Refusal && error.extensions.misfit)) {
        failure = error;
        break;
      }
    }
  }
  workbook.close();
  throw failure;
}

async function openTable(
  rows: AsyncIterable<Block>,
  delimiter: string,
  options: SourceOptions,
  hasDateCells: boolean,
): Promise<Rows> {
  const mapping = parseMapping(options);
  const { dateFormat, decimal, null: nulls = [] } = options;
  const timeZone = parseTimeZone(options.timeZone ?? options.defaultTimeZone);
  if (dateFormat !== undefined) formatReader(dateFormat);
  const { head, all } = await peek(rows, (blocks) => blocks.length > 0);
  const header = findHeader(head[0]?.rows ?? [], delimiter, columnsWanted(mapping));
  if (!header) throw badInput('The file has no header: it is empty.', { misfit: true });
  head[0].rows.splice(0, header.index + 1);
  head[0].lines.splice(0, header.index + 1);
  return {
    format: {
      table: { ...layOut(mapping, header.cells), delimiter, nulls, timeZone, dateFormat, hasDateCells },
    },
    blocks: all,
    settled: decimal && { decimalMark: { choice: decimal } },
  };
}

/** Excel's "CSV (Macintosh)" ends its lines with a carriage return alone. */
async function* withLineFeeds(texts: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const text of texts) yield text.replace(/\r\n?/g, '\n');
}
