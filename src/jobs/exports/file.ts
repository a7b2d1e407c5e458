import type { Format } from '../../engine/exports/formats.js';
import type { Question } from '../../engine/exports/question.js';
import { REPORTS, type Row } from '../../engine/exports/reports.js';
import type { Mark } from '../../engine/log/event.js';
import type { View } from '../../loaders/view.js';
import { CHUNK_BYTES } from '../../store/exports/chunks.js';
import { countKeysBetween } from '../../store/exports/selections.js';
import type { Encoder } from './formats/values.js';
import { rowsOf } from './rows.js';

const PROGRESS_MS = 250;

const ENCODERS: Record<Format, () => Promise<Encoder>> = {
  CSV: async () => (await import('./formats/csv.js')).csv,
  JSONL: async () => (await import('./formats/json.js')).jsonLines,
  GEOJSON: async () => (await import('./formats/json.js')).geoJson,
  PARQUET: async () => (await import('./formats/parquet.js')).parquet,
};

/** Told the share that is done, a few times a second. It can stop the file by throwing. */
type OnProgress = (share: number) => unknown;

/** A report as it stands at a view, made as it is read. */
export class ReportFile {
  /** How many have been encoded so far. */
  rows = 0;

  constructor(
    private readonly view: View,
    private readonly question: Question,
  ) {}

  async *chunks(onProgress: OnProgress): AsyncGenerator<Buffer> {
    const { report, format } = this.question;
    const encode = await ENCODERS[format]();
    yield* inChunks(encode(REPORTS[report], this.batches(onProgress)));
  }

  private async *batches(onProgress: OnProgress) {
    const shareAt = progressGauge(this.view, this.question);
    let toldMs = performance.now();
    let last: Row | undefined;
    for await (const rows of rowsOf(this.view, this.question)) {
      yield rows;
      this.rows += rows.length;
      last = rows.at(-1) ?? last;
      if (performance.now() - toldMs < PROGRESS_MS) continue;
      await onProgress(last ? Math.min(await shareAt(last), 0.99) : 0);
      toldMs = performance.now();
    }
  }
}

/** Rows come in order of key, or of position, so a row tells how far the report has come. */
function progressGauge(view: View, { report, keys }: Question): (row: Row) => number | Promise<number> {
  const { subject, columns } = REPORTS[report];
  if (!subject) return ({ mark }) => (mark as Mark).position / view.position;
  const keyOf = (row: Row) => row[Object.keys(columns)[0]] as string;
  if (keys) return (row) => (keys.indexOf(keyOf(row)) + 1) / keys.length;
  let total: number | undefined;
  let passed = 0;
  let lastKey = '';
  return async (row) => {
    total ??= await view.countKeys(subject);
    passed += await countKeysBetween(view.database, view.org, subject, [lastKey, (lastKey = keyOf(row))]);
    return passed / total;
  };
}

async function* inChunks(pieces: AsyncIterable<string | Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let length = 0;
  for await (const piece of pieces) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    if (bytes.length > 0) held.push(bytes);
    if ((length += bytes.length) < CHUNK_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) yield rest.subarray(0, CHUNK_BYTES);
    [held, length] = [[rest], rest.length];
  }
  if (length > 0) yield Buffer.concat(held);
}
