import { parentPort } from 'node:worker_threads';
import { Refusal, type RefusalCode } from '../../engine/refusal.js';
import { overlapped } from '../../loaders/overlapped.js';
import type { View } from '../../loaders/view.js';
import { connect, type Database } from '../../store/database.js';
import { CHUNKS_AHEAD, writeChunk } from '../../store/exports/chunks.js';
import { noteProgress, type Claim } from '../../store/exports/runs.js';
import { ReportFile } from './file.js';
import { POOL_SIZE, readingAt, type Replica } from './reading.js';

export interface Task {
  readonly databaseUrl: string;
  readonly replica?: Replica;
  readonly claim: Claim;
}

/** A refusal loses its class between threads, so it travels as a value. */
export type Outcome = { rows: number; bytes: number } | { code: RefusalCode; message: string };

/** Writes the chunks of one attempt. It runs in a worker thread, whose messages are warnings. */
export default async function writeAttempt({ databaseUrl, replica, claim }: Task): Promise<Outcome> {
  const warn = (message: string) => parentPort?.postMessage(message);
  try {
    const database = await connect(databaseUrl, { poolSize: POOL_SIZE });
    const write = (view: View) => store(database, claim, new ReportFile(view, claim.question));
    return await readingAt(database, claim, { replica, warn }, write).finally(() => database.close());
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, message: error.message };
    throw error;
  }
}

/** Each chunk is packed and stored while the next are being made. */
async function store(database: Database, claim: Claim, file: ReportFile): Promise<Outcome> {
  const onProgress = (share: number) => noteProgress(database, claim, share, file.rows).then(stillHeld);
  let bytes = 0;
  function write(chunk: Buffer): Promise<boolean> {
    const start = bytes;
    bytes += chunk.length;
    return writeChunk(database, claim, start, chunk);
  }
  for await (const held of overlapped(file.chunks(onProgress), write, CHUNKS_AHEAD)) stillHeld(held);
  return { rows: file.rows, bytes };
}

function stillHeld(held: boolean): void {
  if (!held) throw new Refusal('FORBIDDEN', 'The run was cancelled or taken over.');
}
