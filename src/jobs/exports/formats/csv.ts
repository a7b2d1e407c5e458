import { stringify } from 'csv-stringify/sync';
import { AS_IN_JSON, readersOf, type Encoder } from './values.js';

/** RFC 4180 in UTF-8, with a header. Text that a spreadsheet would run as a formula gets an apostrophe. */
export const csv: Encoder = async function* (report, batches) {
  const columns = readersOf(report, { ...AS_IN_JSON, json: JSON.stringify, boolean: String });
  yield stringify([columns.map(({ name }) => name)]);
  for await (const rows of batches) {
    const records = rows.map((row) => columns.map(({ read }) => read(row)));
    yield stringify(records, { escape_formulas: true });
  }
};
