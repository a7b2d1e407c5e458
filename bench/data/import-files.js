import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatInstant } from '../../dist/engine/time/instant.js';
import { stockEvents } from './stock.js';

export const BARE_TABLE =
  'CREATE TABLE bare (id text PRIMARY KEY, sku text, at timestamptz, quantity int); CREATE INDEX ON bare (sku, at)';

/** The same moves in each form. `copy` is what PostgreSQL reads quickest, with short ids in rising order. */
const FORMS = {
  copy: { line: (id, sku, at, quantity) => `${id}\t${sku}\t${at}\t${quantity}\n` },
  csv: { header: 'sku,at,quantity\n', line: (_, sku, at, quantity) => `${sku},${at},${quantity}\n` },
  'quoted.csv': {
    header: '"SKU";"At";"Quantity"\r\n',
    line: (_, sku, at, quantity) =>
      `"${sku}";"${at.slice(8, 10)}.${at.slice(5, 7)}.${at.slice(0, 4)} ${at.slice(11, 23)}";"${quantity},0"\r\n`,
  },
  jsonl: { line: (id, sku, at, quantity) => `${JSON.stringify({ id, stockMove: { sku, at, quantity } })}\n` },
};

/** Writes a year of stock moves over a hundredth as many SKUs, and gives the file's path. */
export async function writeMoves(folder, form, rows) {
  const path = join(folder, `moves-${rows}.${form}`);
  const moves = stockEvents(rows, Math.min(50_000, Math.ceil(rows / 100)));
  await (form === 'xlsx'
    ? writeWorkbook(path, moves)
    : pipeline(text(FORMS[form], moves), createWriteStream(path)));
  return path;
}

function* text({ header = '', line }, moves) {
  let piece = header;
  for (const { id, stockMove } of moves) {
    piece += line(id, stockMove.sku, formatInstant(stockMove.at), stockMove.quantity);
    if (piece.length < 2 ** 18) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

async function writeWorkbook(filename, moves) {
  const { default: excel } = await import('exceljs');
  const workbook = new excel.stream.xlsx.WorkbookWriter({
    filename,
    useSharedStrings: true,
    useStyles: true,
  });
  const sheet = workbook.addWorksheet('Moves');
  sheet.addRow(['sku', 'at', 'quantity']).commit();
  for (const { stockMove } of moves)
    sheet.addRow([stockMove.sku, new Date(stockMove.at), stockMove.quantity]).commit();
  await workbook.commit();
}
