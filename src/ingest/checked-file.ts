import { badInput } from '../engine/refusal.js';
import { addBadRows, describeBadRow, noBadRows } from './bad-rows.js';
import { checkBlock, unpackEntries, withId, type Bounds, type CheckedBlock } from './check-block.js';
import { checkInThreads } from './check-in-threads.js';
import type { Entry } from './read-block.js';
import { Repeats } from './repeats.js';
import type { Block } from './source/blocks.js';
import type { Source } from './source/open-source.js';
import { Spool, type Extent } from './spool.js';
import type { Convention, Settled } from './table/conventions.js';
import { hasRowIds } from './table/row-reader.js';

/** The good rows of one block. */
export interface Chunk extends Bounds {
  readonly extent: Extent;
}

/** A whole file, read once: its events wait on disk, and memory holds a few numbers for each chunk of them. */
export class CheckedFile {
  readonly spool = new Spool();
  readonly chunks: Chunk[] = [];
  readonly bad = noBadRows();
  readonly rowIds: boolean;
  readonly settled: Settled;
  rows = 0;
  skippedTimes = 0;
  repeatedTimes = 0;
  private readonly repeats = new Repeats(this.spool);

  constructor(private readonly source: Source) {
    this.rowIds = source.format.table !== undefined && hasRowIds(source.format.table);
    this.settled = { ...source.settled };
  }

  async check(onBlock: () => void): Promise<void> {
    const taskOf = (block: Block) => ({ block, format: this.source.format, settled: { ...this.settled } });
    const held: Extent[] = [];
    let doubts: CheckedBlock['doubts'] = {};
    const openDoubt = () => Object.entries(doubts).find(([name]) => !this.settled[name as Convention])?.[1];
    const learn = (checked: CheckedBlock) =>
      Object.assign(this.settled, { ...checked.shown, ...this.settled });

    // A block in doubt is held, with those after it, until some row settles how to read it.
    for await (const [block, checked] of checkInThreads(this.source.blocks, taskOf)) {
      learn(checked);
      if (held.length > 0 || !this.accept(checked)) held.push(this.spool.append(JSON.stringify(block)));
      while (held.length > 0 && !openDoubt()) {
        const again = checkBlock(taskOf(JSON.parse(this.spool.text(held[0])) as Block));
        learn(again);
        if (this.accept(again)) held.shift();
        doubts = again.doubts;
      }
      onBlock();
    }
    const doubt = openDoubt();
    if (doubt) throw badInput(`Nothing was recorded, because of ${describeBadRow(doubt)}`);
    this.repeats.count();
  }

  /** What `Repeats` found for each of a chunk's lines. */
  repeatsIn({ firstLine, lastLine }: Chunk): Int32Array {
    return this.repeats.between(firstLine, lastLine);
  }

  load(chunk: Chunk): Entry[] {
    return [...this.slices(chunk)].flat();
  }

  /** A chunk's events, a few at a time. Identical rows get different row ids here, by the count of those before. */
  *slices(chunk: Chunk): Generator<Entry[]> {
    const repeats = this.rowIds ? this.repeatsIn(chunk) : undefined;
    for (const text of this.spool.text(chunk.extent).split('\n')) {
      yield unpackEntries(text).map((entry) => {
        const before = repeats?.[entry.line - chunk.firstLine];
        return before ? withId(entry, `${entry.id}.${before}`) : entry;
      });
    }
  }

  close(): void {
    this.repeats.close();
    this.spool.close();
  }

  private accept(checked: CheckedBlock): boolean {
    if (Object.keys(checked.doubts).length > 0) return false;
    const { bounds, bad } = checked;
    this.rows += bounds.events + bad.count;
    this.skippedTimes += checked.skippedTimes;
    this.repeatedTimes += checked.repeatedTimes;
    addBadRows(this.bad, bad.first, bad.count);
    if (bounds.events > 0) {
      this.chunks.push({ ...bounds, extent: this.spool.append(checked.packed) });
      this.repeats.add(checked.sightings.split('\n'));
    }
    return true;
  }
}
