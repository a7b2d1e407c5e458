import { connect } from 'node:net';

export const ADMIN_KEY = 'benchmark-admin-key-0123456789abcdef';

/**
 * One keep-alive connection with one request at a time. The load generator shares its cores with the servers,
 * and Node's own clients cost as much as a cached answer does, so this one does the least that it can.
 */
export class Client {
  #chunks = [];
  #missing = 0;

  constructor(port) {
    this.port = port;
  }

  /** Gives the response's body as bytes, or throws if it has errors. */
  send(request) {
    this.socket ??= this.#connect();
    const body = typeof request === 'string' ? request : JSON.stringify(request);
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.socket.write(
        `POST /graphql HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer ${ADMIN_KEY}\r\n` +
          `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    });
  }

  /** Gives the response's data. Calls wait their turn. */
  ask(request) {
    const answer = Promise.allSettled([this.turn]).then(() => this.send(request));
    this.turn = answer;
    return answer.then((body) => JSON.parse(body).data);
  }

  close() {
    this.socket?.destroy();
  }

  #connect() {
    return connect({ port: this.port, host: '127.0.0.1', noDelay: true })
      .on('data', (chunk) => this.#read(chunk))
      .on('error', (error) => this.waiting.reject(error))
      .on('close', () => {
        this.socket = undefined;
        this.waiting.reject(new Error('The server closed the connection.'));
      });
  }

  #read(chunk) {
    if (this.#missing === 0) {
      const bodyStart = chunk.indexOf('\r\n\r\n') + 4;
      const head = chunk.latin1Slice(0, bodyStart);
      this.ok = head.startsWith('HTTP/1.1 200');
      this.#missing = Number(/content-length: (\d+)/i.exec(head)[1]);
      chunk = chunk.subarray(bodyStart);
    }
    this.#chunks.push(chunk);
    this.#missing -= chunk.length;
    if (this.#missing > 0) return;
    const body = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    this.#chunks = [];
    if (this.ok && !body.includes('"errors":')) this.waiting.resolve(body);
    else this.waiting.reject(new Error(`A request failed: ${body.toString().slice(0, 500)}`));
  }
}
