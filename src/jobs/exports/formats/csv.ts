import { AS_IN_JSON, readersOf, type Encoder } from './values.js';

/** Spreadsheets may skip white space before a formula, and some read the full-width signs as well. */
const FORMULA = /^(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
/** An empty text is quoted, which tells it from null. */
const NEEDS_QUOTES = /[",;\t\r\n]|^$/;

/** UTF-8 with a header. Only text can need quotes or a guard, so other columns skip both tests. */
export const csv: Encoder = async function* (report, batches) {
  const json = (value: unknown) => cellOf(JSON.stringify(value));
  const [first, ...others] = readersOf(report, { ...AS_IN_JSON, text: cellOf, json });
  yield `${Object.keys(report.columns).join()}\n`;
  for await (const rows of batches) {
    let text = '';
    for (const row of rows) {
      text += (first.read(row) as string | null) ?? '';
      for (const { read } of others) text += `,${(read(row) as string | number | boolean | null) ?? ''}`;
      text += '\n';
    }
    yield text;
  }
};

function cellOf(value: string): string {
  const text = FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
