import { pack, unpack } from '../../log/packing.js';

export type Codes = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** Whole numbers: row i holds `base + codes[i]`. */
export interface NumberColumn {
  readonly base: number;
  readonly codes: Codes;
}

/** Text: row i holds `values[codes[i]]`. */
export interface TextColumn {
  readonly values: readonly (string | null)[];
  readonly codes: Codes;
}

/** Key numbers: row i holds `keys[codes[i]]`, and `keys` is sorted. */
export interface KeyColumn {
  readonly keys: Codes;
  readonly codes: Codes;
}

export interface Columns {
  number: NumberColumn;
  text: TextColumn;
  key: KeyColumn;
}
export type Column = Columns[keyof Columns];
export type Cell = string | number | null;

/** Each type of column from its cells. Equal cells give equal bytes. */
export const ENCODERS = {
  number(cells: readonly number[]): NumberColumn {
    let base = cells[0];
    let highest = base;
    for (const cell of cells) {
      if (cell < base) base = cell;
      if (cell > highest) highest = cell;
    }
    const codes = codesUpTo(highest - base, cells.length);
    for (let row = 0; row < cells.length; row++) codes[row] = cells[row] - base;
    return { base, codes };
  },
  text(cells: readonly (string | null)[]): TextColumn {
    const dictionary = new Dictionary<string | null>();
    const codes = cells.map((cell) => dictionary.codeOf(cell));
    return { values: dictionary.values, codes: narrowed(codes, dictionary.values.length - 1) };
  },
  key(cells: readonly number[]): KeyColumn {
    const keys = Float64Array.from(new Set(cells)).sort();
    const dictionary = new Dictionary(keys);
    const codes = cells.map((cell) => dictionary.codeOf(cell));
    return { keys: narrowed(keys, keys.at(-1)!), codes: narrowed(codes, keys.length - 1) };
  },
};

export function cellAt(column: Column, row: number): Cell {
  const code = column.codes[row];
  return 'base' in column ? column.base + code : 'keys' in column ? column.keys[code] : column.values[code];
}

export function packColumn(column: Column): Uint8Array {
  if ('keys' in column) return pack(null, [column.codes, column.keys]);
  return pack('base' in column ? column.base : column.values, [column.codes]);
}

export function unpackColumn(bytes: Uint8Array): Column {
  const [header, [codes, keys]] = unpack<number | (string | null)[] | null, [Codes, Codes]>(bytes);
  if (header === null) return { keys, codes };
  return typeof header === 'number' ? { base: header, codes } : { values: header, codes };
}

export function columnBytes(column: Column): number {
  const bytes = 400 + column.codes.byteLength;
  if ('values' in column) return column.values.reduce((sum, text) => sum + 32 + (text?.length ?? 0), bytes);
  return 'keys' in column ? bytes + column.keys.byteLength : bytes;
}

/** The narrowest array that holds whole numbers up to `highest`. */
export function codesUpTo(highest: number, length: number): Codes {
  if (highest < 2 ** 8) return new Uint8Array(length);
  if (highest < 2 ** 16) return new Uint16Array(length);
  return highest < 2 ** 32 ? new Uint32Array(length) : new Float64Array(length);
}

/** Numbers values in the order in which they first come. */
export class Dictionary<Value> {
  readonly values: Value[] = [];
  readonly #codes = new Map<Value, number>();

  constructor(values: Iterable<Value> = []) {
    for (const value of values) this.codeOf(value);
  }

  codeOf(value: Value): number {
    let code = this.#codes.get(value);
    if (code === undefined) this.#codes.set(value, (code = this.values.push(value) - 1));
    return code;
  }
}

function narrowed(numbers: ArrayLike<number>, highest: number): Codes {
  const codes = codesUpTo(highest, numbers.length);
  codes.set(numbers);
  return codes;
}
