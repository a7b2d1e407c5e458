import { overLimit } from '../../engine/refusal.js';

/** A row's text, or its cells where the file has already told them apart. */
export type Row = string | string[];

/** Consecutive rows of a file, with the line on which each starts: the unit of checking and of committing. */
export interface Block<Each extends Row = Row> {
  readonly rows: Each[];
  readonly lines: number[];
}

export const LINES_PER_BLOCK = 10_000;
const CHARACTERS_PER_BLOCK = 2 ** 21;

/** Gathers rows into blocks of a bounded size. */
export class Blocks<Each extends Row> {
  private readonly full: Block<Each>[] = [];
  private open: Block<Each> = { rows: [], lines: [] };
  private characters = 0;

  constructor(private readonly rowBytes: number) {}

  add(line: number, row: Each): void {
    const text = typeof row === 'string' ? row : row.join();
    this.checkSize(line, text);
    if (line - this.open.lines[0] >= LINES_PER_BLOCK || this.characters > CHARACTERS_PER_BLOCK) this.close();
    this.open.rows.push(row);
    this.open.lines.push(line);
    this.characters += text.length;
  }

  checkSize(line: number, text: string): void {
    if (text.length * 3 > this.rowBytes && Buffer.byteLength(text) > this.rowBytes) {
      const hint = text.includes('\n') ? ', or a quote that is never closed' : '';
      throw overLimit(
        `The row on line ${line} has too many bytes${hint} (see --max-row-bytes)`,
        this.rowBytes,
      );
    }
  }

  /** Hands over the blocks that are full, or with `all`, every row so far. */
  take(all = false): Block<Each>[] {
    if (all && this.open.rows.length > 0) this.close();
    return this.full.splice(0);
  }

  private close(): void {
    this.full.push(this.open);
    this.open = { rows: [], lines: [] };
    this.characters = 0;
  }
}
