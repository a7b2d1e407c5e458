import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countUpTo } from '../../engine/bisect.js';
import type { Case } from '../../engine/resolution/case.js';
import { idOrder, MOST_IDS } from '../../engine/resolution/id-order.js';
import type { CaseBatch } from '../../engine/resolution/pivot/listing.js';
import { compareText } from '../../engine/text-order.js';

const CHUNK_CASES = 500;

/** Some sorted cases: those in hand, and the rest a chunk at a time. */
interface Run {
  cases: Case[];
  readonly rest: Iterator<Case[]> | AsyncIterator<Case[]>;
}

const byId = (a: Case, b: Case) => compareText(a.id, b.id);

/** Sorts any number of cases by id in bounded memory, spilling sorted runs to a file that has no name. */
export class CaseSorter {
  private held: CaseBatch[] = [];
  private heldCases = 0;
  private runs: Run[] = [];
  private file?: FileHandle;
  private fileBytes = 0;

  constructor(private readonly runCases = MOST_IDS / 2) {}

  async add(batch: CaseBatch): Promise<void> {
    if (this.heldCases + batch.ids.length > this.runCases) await this.spill();
    this.held.push(batch);
    this.heldCases += batch.ids.length;
  }

  async *sorted(): AsyncGenerator<Case[]> {
    if (this.runs.length === 0) {
      yield* inChunks(this.held);
      return;
    }
    for (let runs = [...this.runs, { cases: [], rest: inChunks(this.held) }]; ;) {
      for (const run of runs) {
        const next = run.cases.length === 0 ? await run.rest.next() : undefined;
        if (next && !next.done) run.cases = next.value;
      }
      runs = runs.filter(({ cases }) => cases.length > 0);
      if (runs.length === 0) return;
      // No run has anything still to come that sorts before the earliest end of a chunk in hand.
      const [bound] = runs.map(({ cases }) => cases[cases.length - 1]).sort(byId);
      const due = runs.map(({ cases }) => {
        const beyond = cases.findIndex((each) => byId(each, bound) > 0);
        return cases.splice(0, beyond < 0 ? cases.length : beyond);
      });
      yield ([] as Case[]).concat(...due).sort(byId);
    }
  }

  async clear(): Promise<void> {
    await this.file?.close();
    [this.held, this.heldCases, this.runs, this.file, this.fileBytes] = [[], 0, [], undefined, 0];
  }

  private async spill(): Promise<void> {
    if (!this.file) {
      const path = join(tmpdir(), `tidemark-${randomUUID()}`);
      this.file = await open(path, 'wx+', 0o600);
      await unlink(path);
    }
    const edges = [this.fileBytes];
    for (const cases of inChunks(this.held)) {
      const bytes = Buffer.from(JSON.stringify(cases));
      await this.file.appendFile(bytes);
      edges.push((this.fileBytes += bytes.length));
    }
    this.runs.push({ cases: [], rest: readChunks(this.file, edges) });
    [this.held, this.heldCases] = [[], 0];
  }
}

function* inChunks(batches: readonly CaseBatch[]): Generator<Case[]> {
  const ids: string[] = [];
  const firsts = batches.map((batch) => {
    for (const id of batch.ids) ids.push(id);
    return ids.length - batch.ids.length;
  });
  const order = idOrder(ids);
  for (let from = 0; from < order.length; from += CHUNK_CASES) {
    yield Array.from(order.subarray(from, from + CHUNK_CASES), (place) => {
      const batch = countUpTo(firsts, place) - 1;
      return batches[batch].at(place - firsts[batch]);
    });
  }
}

async function* readChunks(file: FileHandle, edges: readonly number[]): AsyncGenerator<Case[]> {
  for (let chunk = 1; chunk < edges.length; chunk++) {
    const bytes = Buffer.allocUnsafe(edges[chunk] - edges[chunk - 1]);
    await file.read(bytes, 0, bytes.length, edges[chunk - 1]);
    yield JSON.parse(bytes.toString()) as Case[];
  }
}
