import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Extent {
  readonly offset: number;
  readonly bytes: number;
}

/** A temporary file. It has no name once open, so nothing is left behind however the process ends. */
export class Spool {
  private readonly fd: number;
  private size = 0;

  constructor() {
    const path = join(tmpdir(), `tidemark-${randomUUID()}`);
    this.fd = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  append(data: string | Uint8Array): Extent {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    writeFileSync(this.fd, bytes);
    const offset = this.size;
    this.size += bytes.length;
    return { offset, bytes: bytes.length };
  }

  writeAt(offset: number, data: NodeJS.ArrayBufferView): void {
    writeSync(this.fd, data, 0, data.byteLength, offset);
  }

  /** What was never written is left as it is in `target`. */
  readAt<View extends NodeJS.ArrayBufferView>(offset: number, target: View): View {
    readSync(this.fd, target, 0, target.byteLength, offset);
    return target;
  }

  text({ offset, bytes }: Extent): string {
    return this.readAt(offset, Buffer.allocUnsafe(bytes)).toString();
  }

  close(): void {
    closeSync(this.fd);
  }
}
