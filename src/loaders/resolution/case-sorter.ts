import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Case } from '../../engine/resolution/case.js';
import { compareText } from '../../engine/text-order.js';

const CHUNK_CASES = 2000;

/** Some sorted cases: those in hand, and where the rest lie in the file. */
interface Run {
  cases: Case[];
  readonly chunks: { readonly position: number; readonly bytes: number }[];
}

const byId = (a: Case, b: Case) => compareText(a.id, b.id);

/** Sorts any number of cases by id in bounded memory, spilling sorted runs to a file that has no name. */
export class CaseSorter {
  private held: Case[] = [];
  private runs: Run[] = [];
  private file?: FileHandle;
  private fileBytes = 0;

  constructor(private readonly runCases = 400_000) {}

  async add(cases: readonly Case[]): Promise<void> {
    for (const each of cases) this.held.push(each);
    if (this.held.length >= this.runCases) await this.spill();
  }

  async *sorted(): AsyncGenerator<Case[]> {
    this.held.sort(byId).reverse();
    const inMemory: Run = { cases: [], chunks: [] };
    for (let runs = [...this.runs, inMemory]; ;) {
      for (const run of runs) {
        if (run.cases.length > 0) continue;
        run.cases = run === inMemory ? this.held.splice(-CHUNK_CASES).reverse() : await this.nextChunk(run);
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
    [this.held, this.runs, this.file, this.fileBytes] = [[], [], undefined, 0];
  }

  private async spill(): Promise<void> {
    if (!this.file) {
      const path = join(tmpdir(), `tidemark-${randomUUID()}`);
      this.file = await open(path, 'wx+', 0o600);
      await unlink(path);
    }
    const cases = this.held.splice(0).sort(byId);
    const chunks: Run['chunks'] = [];
    for (let from = 0; from < cases.length; from += CHUNK_CASES) {
      const bytes = Buffer.from(JSON.stringify(cases.slice(from, from + CHUNK_CASES)));
      await this.file.appendFile(bytes);
      chunks.push({ position: this.fileBytes, bytes: bytes.length });
      this.fileBytes += bytes.length;
    }
    this.runs.push({ cases: [], chunks });
  }

  private async nextChunk({ chunks }: Run): Promise<Case[]> {
    const chunk = chunks.shift();
    if (!chunk) return [];
    const { buffer } = await this.file!.read(Buffer.allocUnsafe(chunk.bytes), 0, chunk.bytes, chunk.position);
    return JSON.parse(buffer.toString()) as Case[];
  }
}
