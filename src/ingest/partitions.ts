import type { Extent, Spool } from './spool.js';

const PARTITIONS = 256;
const MOST_CHARACTERS_HELD = 2 ** 21;

/** Sorts lines of text into piles on disk, so that equal keys can be brought together in little memory. */
export class Partitions {
  private readonly piles = Array.from({ length: PARTITIONS }, () => ({
    held: [] as string[],
    extents: [] as Extent[],
  }));
  private charactersHeld = 0;

  constructor(private readonly spool: Spool) {}

  /** Lines with the same hash end up in the same pile, in the order of adding. */
  add(hash: number, line: string): void {
    this.piles[hash % PARTITIONS].held.push(line);
    if ((this.charactersHeld += line.length) < MOST_CHARACTERS_HELD) return;
    for (const { held, extents } of this.piles) {
      if (held.length > 0) extents.push(this.spool.append(held.splice(0).join('\n')));
    }
    this.charactersHeld = 0;
  }

  /** Each pile, as batches of lines. */
  *[Symbol.iterator](): Generator<Iterable<string[]>> {
    const { spool } = this;
    for (const { held, extents } of this.piles) {
      yield (function* () {
        for (const extent of extents) yield spool.text(extent).split('\n');
        yield held;
      })();
    }
  }
}
