import { promisify } from 'node:util';
import { brotliCompress, brotliDecompress, constants } from 'node:zlib';
import { Refusal } from '../../engine/refusal.js';
import type { Sql } from '../database.js';
import { HELD, type Attempt } from './runs.js';

/** Stored files are read by this step, so changing it needs a migration that expires them. */
export const CHUNK_BYTES = 256 * 2 ** 10;
/** A chunk takes two waits, for Brotli and for the database, so one ahead would leave its thread idle. */
export const CHUNKS_AHEAD = 3;

/** Brotli's quickest setting costs less than it saves: a quarter as much goes through the database and its log. */
const PACKING = { chunkSize: CHUNK_BYTES, params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };
const pack = promisify(brotliCompress);
const unpack = promisify(brotliDecompress);

/** Stores a piece of a file. False when the run has been cancelled or taken over. */
export async function writeChunk(
  sql: Sql,
  { org, run, attempt }: Attempt,
  start: number,
  bytes: Buffer,
): Promise<boolean> {
  // The lock makes a cancellation wait, so that no chunk lands after its run has been swept.
  const written = await sql.query(
    `WITH held AS (SELECT FROM export_runs WHERE ${HELD} FOR SHARE)
     INSERT INTO export_chunks (org, run, attempt, start, bytes) SELECT $1, $2, $3, $4, $5 FROM held RETURNING start`,
    [org, run, attempt, start, await pack(bytes, PACKING)],
  );
  return written.length > 0;
}

/** A piece of a finished file. Each is a statement of its own, so no connection waits for a slow reader. */
export async function readChunk(sql: Sql, { org, run, attempt }: Attempt, start: number): Promise<Buffer> {
  const [row] = await sql.arrays<[Buffer]>(
    `SELECT bytes FROM export_chunks WHERE org = $1 AND run = $2 AND attempt = $3 AND start = $4`,
    [org, run, attempt, start],
  );
  if (!row) throw new Refusal('UNAVAILABLE', 'The file expired during the download; request it again.');
  return unpack(row[0], PACKING);
}

/** Where each chunk of a file starts. All but the last are full. */
export function* chunkStarts(length: number): Generator<number> {
  for (let start = 0; start < length; start += CHUNK_BYTES) yield start;
}
