import { posix } from 'node:path';
import { badInput, Refusal, shown } from '../../engine/refusal.js';
import { UNCALCULATED } from '../table/error-cells.js';
import { findName } from '../table/mapping.js';
import { Blocks, type Block } from './blocks.js';
import { columnOf, numberWriter, unescapeText, type NumberWriter } from './sheet-cells.js';
import { parseXml, type XmlHandlers } from './xml.js';
import { openZip, type Zip } from './zip.js';

export interface Workbook {
  /** The one named, else all that are not hidden. */
  readonly sheets: readonly { name: string; rows(): AsyncIterable<Block> }[];
  share(): number;
  close(): void;
}

const WORKBOOK = 'xl/workbook.xml';

/** Opens an XLSX file. Its shared strings are held in memory, and its rows are streamed. */
export async function openWorkbook(
  pieces: AsyncIterable<Buffer>,
  wanted: string | undefined,
  rowBytes: number,
): Promise<Workbook> {
  const zip = await openZip(pieces).catch(damaged);
  try {
    if (!zip.has(WORKBOOK))
      throw badInput('This is a zip archive but not an XLSX workbook; unpack or convert it.');
    const { sheets: all, epoch, parts } = await readWorkbook(zip);
    const names = all.map(({ name }) => name);
    const named = wanted === undefined || names.includes(wanted) ? wanted : findName(names, wanted);
    const chosen = all.filter(({ name, hidden }) => (wanted === undefined ? !hidden : name === named));
    if (chosen.length === 0) {
      throw badInput(`There is no sheet ${shown(wanted)}; the sheets are ${names.map(shown).join(', ')}.`);
    }
    const strings = await readSharedStrings(zip, parts.get('sharedStrings'));
    const writers = await readStyles(zip, parts.get('styles'), epoch);
    const sheets = chosen.map(({ name, part }) => ({
      name,
      rows: () => readRows(zip.text(parts.get(part)!), strings, writers, rowBytes),
    }));
    return { sheets, share: () => zip.share(), close: () => zip.close() };
  } catch (error) {
    zip.close();
    return damaged(error);
  }
}

async function readWorkbook(zip: Zip) {
  const sheets: { name: string; hidden: boolean; part: string }[] = [];
  let epoch = 1900 as 1900 | 1904;
  await readPart(zip, WORKBOOK, {
    open(tag, attributes) {
      if (tag === 'workbookPr' && ['1', 'true'].includes(attributes.date1904!)) epoch = 1904;
      if (tag !== 'sheet') return;
      const [, part] = Object.entries(attributes).find(([name]) => name.endsWith(':id'))!;
      sheets.push({ name: attributes.name!, hidden: /hidden/i.test(attributes.state ?? ''), part: part! });
    },
  });
  /** Each part's path, by its id and by its type. */
  const parts = new Map<string, string>();
  await readPart(zip, 'xl/_rels/workbook.xml.rels', {
    open(tag, { Id, Type, Target }) {
      if (tag !== 'Relationship') return;
      const path = posix.resolve('/xl', Target!).slice(1);
      parts.set(Id!, path).set(posix.basename(Type!), path);
    },
  });
  return { sheets, epoch, parts };
}

async function readSharedStrings(zip: Zip, path: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  const text = new CellText();
  await readPart(zip, path, {
    open: (tag) => text.open(tag),
    text: (piece) => text.add(piece),
    close(tag) {
      text.close(tag);
      // A copy, because a slice would keep the XML around it in memory.
      if (tag === 'si') strings.push(Buffer.from(unescapeText(text.take())).toString());
    },
  });
  return strings;
}

/** How each style writes a number. */
async function readStyles(zip: Zip, path: string | undefined, epoch: 1900 | 1904): Promise<NumberWriter[]> {
  const formats = new Map<string, string | undefined>();
  const writers: NumberWriter[] = [];
  let inCellStyles = false;
  await readPart(zip, path, {
    open(tag, { numFmtId = '0', formatCode }) {
      if (tag === 'numFmt') formats.set(numFmtId, formatCode);
      if (tag === 'cellXfs') inCellStyles = true;
      if (tag === 'xf' && inCellStyles) writers.push(numberWriter(numFmtId, formats.get(numFmtId), epoch));
    },
    close: (tag) => (inCellStyles &&= tag !== 'cellXfs'),
  });
  return writers;
}

async function* readRows(
  xml: AsyncIterable<string>,
  strings: readonly string[],
  writers: readonly NumberWriter[],
  rowBytes: number,
): AsyncGenerator<Block> {
  const blocks = new Blocks<string[]>(rowBytes);
  const text = new CellText();
  const general = numberWriter('0', undefined, 1900);
  let cells: string[] = [];
  let cell: Record<string, string | undefined> = {};
  let [line, column, hasFormula] = [0, 0, false];

  function cellText(value: string): string {
    if (value === '') return hasFormula && cell.t !== 'str' ? UNCALCULATED : '';
    if (cell.t === 's') return strings[Number(value)] ?? damaged(new Error('a shared string is missing'));
    if (cell.t === 'b') return value === '0' ? 'FALSE' : 'TRUE';
    if (cell.t === 'd') return value.replace('T', ' ').replace(/Z$/, '');
    if (cell.t && cell.t !== 'n') return unescapeText(value);
    return (writers[Number(cell.s ?? 0)] ?? general)(Number(value));
  }
  const pauses = parseXml(xml, {
    open(tag, attributes) {
      text.open(tag);
      if (tag === 'row') [cells, line, column] = [[], Math.max(line + 1, Number(attributes.r) || 0), -1];
      if (tag === 'c' || tag === 'f') hasFormula = tag === 'f';
      if (tag === 'c') [cell, column] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1];
    },
    text: (piece) => text.add(piece),
    close(tag) {
      text.close(tag);
      if (tag === 'row' && cells.length > 0) blocks.add(line, cells);
      const value = tag === 'c' ? cellText(text.take()) : '';
      if (value === '') return;
      while (cells.length < column) cells.push('');
      cells[column] = value;
    },
  });
  try {
    while (!(await pauses.next()).done) yield* blocks.take();
  } catch (error) {
    damaged(error);
  }
  yield* blocks.take(true);
}

/** Gathers a value or a string's runs, leaving out formulas and phonetic guides. */
class CellText {
  private text = '';
  private wanted = false;
  private phonetic = false;

  open(tag: string): void {
    if (tag === 'rPh') this.phonetic = true;
    this.wanted = (tag === 'v' || tag === 't') && !this.phonetic;
  }

  add(piece: string): void {
    if (this.wanted) this.text += piece;
  }

  close(tag: string): void {
    if (tag === 'rPh') this.phonetic = false;
    this.wanted = false;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return text;
  }
}

async function readPart(zip: Zip, path: string | undefined, handlers: XmlHandlers): Promise<void> {
  if (path === undefined || !zip.has(path)) return;
  const pauses = parseXml(zip.text(path), handlers);
  while (!(await pauses.next()).done);
}

function damaged(error: unknown): never {
  if (error instanceof Refusal || (error instanceof Error && 'syscall' in error)) throw error;
  throw badInput(`The workbook is damaged or cut short (${(error as Error).message}).`);
}
