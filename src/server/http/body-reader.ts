import type { IncomingMessage } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { badInput, overLimit, Refusal } from '../../engine/refusal.js';
import { withStatus } from './send-error.js';

/** A body up to this size is read however full the server is. */
const SMALL_BYTES = 64 * 1024;
/** The larger ones in memory may add up to this many of the greatest size. */
const MOST_FULL_BODIES = 8;
const JSON_TYPE = /^application\/json\s*(;|$)/i;
const EMPTY = Buffer.alloc(0);

export const overloaded = (): Refusal =>
  new Refusal('UNAVAILABLE', 'The server has too many requests in hand; try again shortly.');

/** Reads request bodies, and bounds both the size of each and the bytes of all that are in hand. */
export class BodyReader {
  private room: number;
  private lastTurn = Promise.resolve();

  constructor(private readonly mostBytes: number) {
    this.room = MOST_FULL_BODIES * mostBytes;
  }

  /** The body, if all of it has arrived, as a small one usually has. Throws if its headers rule it out. */
  take(request: IncomingMessage): Buffer | undefined {
    const { 'content-type': type = '', 'content-length': announced = 0 } = request.headers;
    if (type !== 'application/json' && !JSON_TYPE.test(type)) {
      throw withStatus(415, badInput('Send JSON, with "Content-Type: application/json".'));
    }
    if (Math.max(Number(announced), request.readableLength) > this.mostBytes) throw this.tooLarge();
    if (request.destroyed) throw cutOff();
    return request.complete ? ((request.read() as Buffer | null) ?? EMPTY) : undefined;
  }

  /** Waits for the body, which counts as in hand until `use` is done. */
  async gather(request: IncomingMessage, use: (body: Buffer) => Promise<void>): Promise<void> {
    const chunks: Buffer[] = [];
    let [received, taken] = [0, 0];
    const makeRoom = (bytes: number) => {
      if (bytes > this.mostBytes) throw this.tooLarge();
      if (bytes <= Math.max(taken, SMALL_BYTES)) return;
      if (bytes - taken > this.room) throw overloaded();
      this.room -= bytes - taken;
      taken = bytes;
    };
    try {
      makeRoom(Number(request.headers['content-length'] ?? 0));
      try {
        for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
          makeRoom((received += chunk.length));
          chunks.push(chunk);
        }
      } catch (error) {
        throw error instanceof Refusal ? error : cutOff();
      }
      await use(Buffer.concat(chunks.splice(0)));
    } finally {
      this.room += taken;
      // The rest of a refused body is dropped. Closing instead could lose the client its answer.
      request.resume();
    }
  }

  /**
   * Gives each large body a turn of the event loop to itself. Parsed one straight after another, they would
   * keep small requests waiting for them all, and leave a `COPY` that is under way with no rows to store.
   */
  async turnFor(body: Buffer): Promise<void> {
    if (body.length > SMALL_BYTES) await (this.lastTurn = this.lastTurn.then(() => nextTurn()));
  }

  private tooLarge(): Error {
    return withStatus(413, overLimit('The request has too many bytes', this.mostBytes));
  }
}

const cutOff = () => badInput('The connection closed before the whole request had arrived.');
