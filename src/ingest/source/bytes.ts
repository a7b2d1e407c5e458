import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { badInput } from '../../engine/refusal.js';
import { peek } from './peek.js';

const BUFFER_BYTES = 2 ** 20;
const GZIP = '1f8b';

export interface Bytes {
  /** The content, unpacked if it was gzipped. Each piece is all that has arrived since the last. */
  readonly pieces: AsyncIterable<Buffer>;
  /** The first four bytes of the content, in hexadecimal. */
  readonly magic: string;
  /** How much has been read, from 0 to 1. It stays 0 when the size is unknown. */
  share(): number;
  /** Of all the bytes, once they have been read. */
  digest(): string;
  close(): void;
}

/** Opens a file, or takes a stream such as standard input. */
export async function openBytes(from: string | Readable): Promise<Bytes> {
  const { stream, size } = typeof from === 'string' ? await openFile(from) : { stream: from, size: 0 };
  const hash = createHash('sha256');
  let read = 0;
  async function* counted() {
    for await (const piece of stream as AsyncIterable<Buffer>) {
      hash.update(piece);
      read += piece.length;
      yield piece;
    }
  }
  const packed = await withMagic(counted());
  const ahead = new PassThrough({ highWaterMark: BUFFER_BYTES });
  const unpack = packed.magic.startsWith(GZIP) ? createGunzip({ chunkSize: 65_536 }) : new PassThrough();
  // A failure destroys the last stream, whose reader then meets it.
  pipeline(packed.pieces, unpack, ahead, () => {});
  return {
    ...(await withMagic(explained(ahead))),
    share: () => (size > 0 ? read / size : 0),
    digest: () => hash.copy().digest('base64url'),
    close() {
      stream.destroy();
      ahead.destroy();
    },
  };
}

async function openFile(path: string): Promise<{ stream: Readable; size: number }> {
  const file = await open(path).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw badInput(code === 'ENOENT' ? `There is no file ${path}.` : `Cannot read ${path}: ${message}.`);
  });
  const stats = await file.stat();
  if (stats.isDirectory()) {
    await file.close();
    throw badInput(`${path} is a folder; import its files one at a time.`);
  }
  return { stream: file.createReadStream({ highWaterMark: BUFFER_BYTES / 4 }), size: stats.size };
}

async function withMagic(source: AsyncIterable<Buffer>): Promise<Pick<Bytes, 'pieces' | 'magic'>> {
  const { head, all } = await peek(source, (pieces) => Buffer.concat(pieces).length >= 4);
  return { pieces: all, magic: Buffer.concat(head).toString('hex', 0, 4) };
}

async function* explained(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pieces;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? badInput(`The gzip data is damaged or cut short (${message}).`) : error;
  }
}
