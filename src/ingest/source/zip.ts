import { once } from 'node:events';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { Spool } from '../spool.js';

export interface Zip {
  has(path: string): boolean;
  text(path: string): AsyncIterable<string>;
  /** How much has been read of the entry that was opened last, from 0 to 1. */
  share(): number;
  close(): void;
}

const PIECE_BYTES = 65_536;

/** An archive's index is at its end, so what may be a pipe is first copied to a temporary file. */
export async function openZip(pieces: AsyncIterable<Buffer>): Promise<Zip> {
  const spool = new Spool();
  const entries = new Map<string, Entry>();
  let zip: ZipFile;
  try {
    let size = 0;
    for await (const piece of pieces) size += spool.append(piece).bytes;
    zip = await new Promise((resolve, reject) => {
      yauzl.fromRandomAccessReader(new SpoolReader(spool), size, { autoClose: false }, (error, opened) =>
        error
          ? reject(error)
          : resolve(opened.on('entry', (entry: Entry) => entries.set(entry.fileName, entry))),
      );
    });
    await once(zip, 'end');
  } catch (error) {
    spool.close();
    throw error;
  }

  let share = 0;
  let stream: Readable | undefined;
  return {
    has: (path) => entries.has(path),
    async *text(path) {
      const entry = entries.get(path);
      if (!entry) throw new Error(`${path} is missing`);
      stream?.destroy();
      stream = await promisify<Entry, Readable>(zip.openReadStream.bind(zip))(entry);
      share = 0;
      for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
        share += text.length / entry.uncompressedSize;
        yield text;
      }
    },
    share: () => share,
    close() {
      stream?.destroy();
      spool.close();
    },
  };
}

class SpoolReader extends yauzl.RandomAccessReader {
  constructor(private readonly spool: Spool) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const { spool } = this;
    function* pieces() {
      for (let at = start; at < end; at += PIECE_BYTES) {
        yield spool.readAt(at, Buffer.alloc(Math.min(PIECE_BYTES, end - at)));
      }
    }
    return Readable.from(pieces(), { objectMode: false });
  }
}
