import { badInput, type Refusal } from '../../engine/refusal.js';

/*
 * A backup is gzipped lines of text: a header in JSON, then each of its tables' rows as COPY writes them, which
 * every version of PostgreSQL reads. A line that no row can be ends each table. Gzip's checksum covers it all.
 */
export const FORMAT = 'tidemark-backup';
export const VERSION = 1;
export const END_OF_TABLE = '\\.\n';

export interface Table {
  name: string;
  columns: string[];
}

export interface Header {
  format: typeof FORMAT;
  version: number;
  migrations: string[];
  tables: Table[];
}

const NEWLINE = 0x0a;
const MAX_HEADER_BYTES = 1 << 20;

/** Reads a backup's text, once and in order. */
export class BackupReader {
  readonly #chunks: AsyncIterator<Buffer>;
  /** Always begins at the start of a line. */
  #unread: Buffer = Buffer.alloc(0);

  constructor(text: AsyncIterable<Buffer>) {
    this.#chunks = text[Symbol.asyncIterator]();
  }

  async header(): Promise<Header> {
    while (!this.#unread.includes(NEWLINE)) {
      if (this.#unread.length > MAX_HEADER_BYTES || !(await this.#readMore())) throw notABackup();
    }
    let header: Partial<Header> | null;
    try {
      header = JSON.parse(this.#take(this.#unread.indexOf(NEWLINE) + 1).toString()) as Partial<Header> | null;
    } catch {
      throw notABackup();
    }
    if (header?.format !== FORMAT) throw notABackup();
    if (header.version !== VERSION) {
      throw badInput(
        `The backup is from a newer release (its format is ${header.version}). Upgrade Tidemark.`,
      );
    }
    if (!Array.isArray(header.migrations) || !Array.isArray(header.tables)) throw damaged();
    return header as Header;
  }

  /** The rows of the next table. */
  async *rows(): AsyncIterable<Buffer> {
    while (this.#unread.toString('latin1', 0, END_OF_TABLE.length) !== END_OF_TABLE) {
      const end = this.#unread.indexOf(`\n${END_OF_TABLE}`);
      const lastNewline = end >= 0 ? end : this.#unread.lastIndexOf(NEWLINE);
      if (lastNewline >= 0) yield this.#take(lastNewline + 1);
      else if (!(await this.#readMore())) throw damaged();
    }
    this.#take(END_OF_TABLE.length);
  }

  /** Only at the very end is the checksum compared. */
  async end(): Promise<void> {
    if (this.#unread.length > 0 || (await this.#readMore())) throw damaged();
  }

  #take(bytes: number): Buffer {
    const taken = this.#unread.subarray(0, bytes);
    this.#unread = this.#unread.subarray(bytes);
    return taken;
  }

  async #readMore(): Promise<boolean> {
    const next = await this.#chunks.next().catch((error: NodeJS.ErrnoException) => {
      if (error.message === 'incorrect header check') throw notABackup();
      throw error.code?.startsWith('Z_') ? damaged() : error;
    });
    if (!next.done) this.#unread = Buffer.concat([this.#unread, next.value]);
    return !next.done;
  }
}

const notABackup = (): Refusal => badInput('This is not a file made by tidemark backup.');

export const damaged = (): Refusal => badInput('The backup is damaged or cut short. Nothing was restored.');
