import { checkEvent } from '../../engine/log/event-input.js';
import type { NewEvent } from '../../engine/log/event.js';
import { CHOICES, readText } from '../../engine/log/values.js';
import { badInput, Refusal, shown } from '../../engine/refusal.js';
import { parseJson } from '../json-lines.js';
import { Conventions, type Settled } from './conventions.js';
import { DateReader, type DateOptions } from './dates.js';
import { refuseErrorCell } from './error-cells.js';
import type { FieldSource, Layout } from './layout.js';
import { findName } from './mapping.js';
import { readDegrees, readWholeNumber } from './numbers.js';
import { rowIdMaker } from './row-ids.js';

/** All that a thread needs to turn a table's rows into events. */
export interface Table extends Layout, DateOptions {
  readonly delimiter: string;
  readonly nulls: readonly string[];
}

/** Whether a table's ids are made from its rows, and not taken from a column. */
export const hasRowIds = ({ sources }: Layout): boolean => !sources.some(({ name }) => name === 'id');

/** Turns the rows of one block into events. A refusal names its column in `extensions.column`. */
export class RowReader {
  readonly conventions: Conventions;
  readonly dates: DateReader;
  private readonly fields: (FieldSource & { column: string; read(text: string): unknown })[];
  private readonly makeId?: (cells: readonly string[]) => string;
  private readonly width: number;

  constructor(
    private readonly table: Table,
    settled: Settled,
  ) {
    this.conventions = new Conventions(settled);
    this.dates = new DateReader(table, this.conventions);
    this.fields = table.sources.map((source) => ({
      ...source,
      column: source.parts.flatMap((part) => (typeof part === 'number' ? table.header[part] : [])).join(', '),
      read: this.readerOf(source),
    }));
    if (hasRowIds(table)) this.makeId = rowIdMaker(table);
    this.width = table.header.findLastIndex((name) => name !== '') + 1;
  }

  /** Undefined for a row that is empty, or repeats the header as joined files do. */
  read(cells: string[] | undefined, line: number): NewEvent | undefined {
    if (!cells) throw badInput('a quoted cell is not closed properly; write a quote inside one as "".');
    const { header, kind, hasDateCells } = this.table;
    if (
      cells.every(isEmpty) ||
      (cells[0] === header[0] && header.every((name, at) => name === (cells[at] ?? '')))
    )
      return;
    while (hasDateCells && cells.length < this.width) cells.push('');
    if (
      cells.length < this.width ||
      (cells.length > header.length && !cells.slice(header.length).every(isEmpty))
    ) {
      throw badInput(`the header has ${this.width} cells, and this row has ${cells.length}.`);
    }

    const given: Record<string, unknown> = {};
    const attributes = [];
    const { conventions, dates } = this;
    const { skipped, repeated } = dates;
    conventions.line = line;
    try {
      for (const field of this.fields) {
        conventions.column = field.column;
        const text = this.textOf(field, cells);
        if (text === '') continue;
        if (field.type === 'attribute') attributes.push({ name: field.name, value: readText(text) });
        else given[field.name] = field.read(text);
      }
      if (kind === 'describe') given.attributes = attributes;
      return checkEvent(kind, this.makeId ? this.makeId(cells) : given.id, given);
    } catch (error) {
      Object.assign(dates, { skipped, repeated });
      if (!(error instanceof Refusal)) throw error;
      const { field } = error.extensions;
      const column = field ? this.fields.find(({ name }) => name === field)?.column : conventions.column;
      throw new Refusal(error.code, error.message, { column });
    }
  }

  /** Empty when the field is left out, which any empty cell in a template does. */
  private textOf({ parts, translations }: FieldSource, cells: readonly string[]): string {
    let text = '';
    for (const part of parts) {
      const piece = typeof part === 'string' ? part : cells[part];
      if (piece === '' || (typeof part === 'number' && this.table.nulls.includes(piece))) {
        text = '';
        break;
      }
      if (piece[0] === '#' && !translations?.has(piece)) refuseErrorCell(piece);
      text += piece;
    }
    return translations?.get(text) ?? text;
  }

  private readerOf({ type, translations }: FieldSource): (text: string) => unknown {
    switch (type) {
      case 'instant':
        return (text) => this.dates.read(text.trim());
      case 'int':
      case 'safeInt':
        return (text) => readWholeNumber(text.trim(), this.conventions);
      case 'degrees':
        return (text) => readDegrees(text.trim());
      case 'fence':
        return parseJson;
      case 'handler':
      case 'outcome':
      case 'subject':
        return choiceReader(CHOICES[type], translations);
      default:
        return (text) => text;
    }
  }
}

/** Choices, and the words that `--value` turns into them, may be in any case. */
function choiceReader(choices: readonly string[], translations: ReadonlyMap<string, string> = new Map()) {
  const read = new Map(choices.map((choice): [string, string | undefined] => [choice, choice]));
  return (text: string) => {
    if (read.has(text)) return read.get(text);
    const word =
      findName(choices, text) ?? translations.get(findName([...translations.keys()], text) ?? text);
    const choice = findName(choices, word ?? text);
    if (!choice && word !== '') {
      throw badInput(`${shown(text)} is not one of ${choices.join(', ')}; --value can translate it.`);
    }
    read.set(text, choice);
    return choice;
  };
}

const isEmpty = (cell: string) => cell === '';
