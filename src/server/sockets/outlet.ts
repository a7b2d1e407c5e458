import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';

/** Past this much unsent, senders wait. Streams are pulled, so nothing piles up behind them. */
const HIGH_WATER_BYTES = 256 * 1024;
const PATIENCE_MS = 4000;
/** A large answer is given longer, at this rate. */
const SLOWEST_BYTES_PER_MS = 256;
const LONGEST_REASON_BYTES = 123;
const POLICY_VIOLATION = 1008;
const TOO_SLOW = 'Too slow: messages are not being read. Subscribe again, after the last mark received.';

/** The sending side of a WebSocket. It bounds what is buffered, and cuts off a client that does not read. */
export class Outlet {
  private corked = false;
  private draining?: { readonly done: Promise<void>; end(): void };

  constructor(
    private readonly socket: WebSocket,
    private readonly raw: Duplex,
    /** Called when we close the socket, long before a client that does not read will have agreed. */
    private readonly onClosing: (tooSlow: boolean) => void,
  ) {
    raw.on('drain', () => this.draining?.end()).on('close', () => this.draining?.end());
    socket.on('ping', () => void this.waitIfFull());
  }

  send(message: string): Promise<void> | void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    this.cork();
    this.socket.send(message);
    return this.waitIfFull();
  }

  close(code?: number, reason = ''): void {
    const fits = Buffer.byteLength(reason) <= LONGEST_REASON_BYTES;
    this.socket.close(code, fits ? reason : `${reason.slice(0, 40).toWellFormed()}...`);
    this.draining?.end();
    this.onClosing(reason === TOO_SLOW);
  }

  /** The messages of one turn of the event loop leave in one write. */
  private cork(): void {
    if (this.corked) return;
    this.corked = true;
    this.raw.cork();
    setImmediate(() => {
      this.corked = false;
      this.raw.uncork();
    });
  }

  private waitIfFull(): Promise<void> | void {
    if (this.raw.writableLength <= HIGH_WATER_BYTES || this.socket.readyState !== this.socket.OPEN) return;
    return (this.draining ??= this.waitForDrain()).done;
  }

  private waitForDrain() {
    const patienceMs = PATIENCE_MS + this.raw.writableLength / SLOWEST_BYTES_PER_MS;
    const timer = setTimeout(() => this.close(POLICY_VIOLATION, TOO_SLOW), patienceMs);
    // A client that does not read may not ask for more, either.
    this.socket.pause();
    let resolve: () => void;
    const end = () => {
      clearTimeout(timer);
      this.draining = undefined;
      this.socket.resume();
      resolve();
    };
    return { done: new Promise<void>((done) => (resolve = done)), end };
  }
}
