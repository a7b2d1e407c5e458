import type { Row } from '../../../engine/exports/reports.js';
import { AS_IN_JSON, readersOf, type Encoder } from './values.js';

/** Spreadsheets may skip white space before a formula, and some read the full-width signs as well. */
const FORMULA = /^(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
/** An empty text is quoted, which tells it from null. */
const NEEDS_QUOTES = /[",;\t\r\n]|^$/;

/** The ASCII characters that ask for no quotes, and those of them that cannot begin a formula. */
const asciiWhere = (test: (character: string) => boolean) =>
  Uint8Array.from({ length: 128 }, (_, code) => Number(test(String.fromCharCode(code))));
const PLAIN = asciiWhere((character) => !NEEDS_QUOTES.test(character));
const PLAIN_FIRST = asciiWhere((character) => !FORMULA.test(`${character}=`));
const [COMMA, NEWLINE] = Buffer.from(',\n');

/** UTF-8 with a header. */
export const csv: Encoder = async function* (report, batches) {
  const columns = readersOf(report, { ...AS_IN_JSON, json: JSON.stringify });
  yield `${Object.keys(report.columns).join()}\n`;
  for await (const rows of batches) yield linesOf(rows, columns);
};

let scratch = Buffer.allocUnsafe(2 ** 16);

/** Copies cells straight into bytes, which is quicker than joining them and encoding the result. */
function linesOf(rows: readonly Row[], columns: readonly { read: (row: Row) => unknown }[]): Buffer {
  let length = 0;
  for (const row of rows) {
    for (const { read } of columns) {
      const value = read(row) as string | number | boolean | null;
      const text = typeof value === 'string' ? value : `${value ?? ''}`;
      // A character takes three bytes at most, and a cell adds two quotes, a guard and a comma.
      const most = length + 3 * text.length + 4;
      if (most > scratch.length) scratch = Buffer.concat([scratch], 2 * most);
      const isPlain =
        (typeof value !== 'string' || PLAIN_FIRST[text.charCodeAt(0)] === 1) && copiedPlain(text, length);
      length += isPlain ? text.length : scratch.write(cellOf(text), length);
      scratch[length++] = COMMA;
    }
    scratch[length - 1] = NEWLINE;
  }
  return Buffer.from(scratch.subarray(0, length));
}

function copiedPlain(text: string, at: number): boolean {
  const bytes = scratch;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (PLAIN[code] !== 1) return false;
    bytes[at + index] = code;
  }
  return true;
}

function cellOf(value: string): string {
  const text = FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
