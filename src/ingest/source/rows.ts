import { Blocks, type Block } from './blocks.js';

export interface SplitOptions {
  readonly rowBytes: number;
  /** With a delimiter, a line break inside a quoted cell does not end the row. */
  readonly delimiter?: string;
  /** Hands rows over as they arrive, without waiting for a block to fill. */
  readonly live?: boolean;
}

/** Cuts text into rows without parsing them, which is quick enough for one thread to feed several. */
export async function* splitRows(
  texts: AsyncIterable<string>,
  { rowBytes, delimiter, live }: SplitOptions,
): AsyncGenerator<Block<string>> {
  const blocks = new Blocks<string>(rowBytes);
  let line = 1;

  /** Returns the text of the last row, if it may go on. */
  function cut(text: string, ended: boolean): string {
    let start = 0;
    let quote = delimiter ? text.indexOf('"') : -1;
    for (let lineEnd; (lineEnd = text.indexOf('\n', start)) >= 0;) {
      let end: number | undefined = lineEnd;
      if (quote >= 0 && quote < lineEnd) {
        end = quotedRowEnd(text, start, delimiter!);
        if (end === undefined && !ended) break;
        end ??= lineEnd;
        quote = text.indexOf('"', end);
      }
      const row = text.slice(start, text[end - 1] === '\r' ? end - 1 : end);
      if (row !== '') blocks.add(line, row);
      line += end === lineEnd ? 1 : row.split('\n').length;
      start = end + 1;
    }
    return text.slice(start);
  }

  let rest = '';
  for await (const text of texts) {
    try {
      rest = cut(rest + text, false);
      blocks.checkSize(line, rest.slice(0, -1));
    } finally {
      yield* blocks.take(live);
    }
  }
  cut(`${rest}\n`, true);
  yield* blocks.take(true);
}

/**
 * The line break that ends a row with quotes in it, or undefined if the text ends first. A quote opens a cell
 * only at the cell's start. One that is not closed properly spoils its own line and swallows no other.
 */
function quotedRowEnd(text: string, start: number, delimiter: string): number | undefined {
  const isPadding = (index: number) => text[index] !== delimiter && ' \t\r'.includes(text[index]);
  const firstEnd = text.indexOf('\n', start);
  let end = firstEnd;
  for (let index = start; end >= 0; index++) {
    while (isPadding(index)) index++;
    if (text[index] === '"') {
      do index = text.indexOf('"', index + 1) + 1;
      while (index > 0 && text[index] === '"');
      if (index === 0) return undefined;
      if (index > end) end = text.indexOf('\n', index);
      if (end < 0) return undefined;
      while (isPadding(index)) index++;
      if (index < end && text[index] !== delimiter) return firstEnd;
    }
    while (index < end && text[index] !== delimiter) index++;
    if (index >= end) return end;
  }
  return undefined;
}
