import { Partitions } from './partitions.js';
import { Spool } from './spool.js';

/** How many characters of a base64 digest identify a row: 90 bits. */
export const DIGEST_LENGTH = 15;

/** What `Repeats` is told of a row: the digest of its identity, a checksum of its content if that may differ. */
export const sighting = (digest: string, line: number, checksum?: number): string =>
  checksum === undefined ? `${digest}${line}` : `${digest}${line}.${checksum}`;

/**
 * Finds the rows of a file that repeat an earlier one, holding a 256th of the distinct rows in memory. The
 * findings go into a sparse file with one number for each line, so a file with no repeats writes none.
 */
export class Repeats {
  private readonly partitions: Partitions;
  private readonly findings = new Spool();

  constructor(spool: Spool) {
    this.partitions = new Partitions(spool);
  }

  /** Takes sightings in the order of the file. */
  add(sightings: readonly string[]): void {
    for (const each of sightings) {
      this.partitions.add(each.charCodeAt(0) * 961 + each.charCodeAt(1) * 31 + each.charCodeAt(2), each);
    }
  }

  /** Call once, after the last row. */
  count(): void {
    const finding = new Int32Array(1);
    for (const pile of this.partitions) {
      const firsts = new Map<string, string>();
      const counts = new Map<string, number>();
      for (const batch of pile) {
        for (const each of batch) {
          const digest = each.slice(0, DIGEST_LENGTH);
          const first = firsts.get(digest);
          if (first === undefined) {
            firsts.set(digest, each);
            continue;
          }
          const [firstLine, firstChecksum] = first.slice(DIGEST_LENGTH).split('.');
          const [line, checksum] = each.slice(DIGEST_LENGTH).split('.');
          if (checksum === firstChecksum) counts.set(digest, (finding[0] = (counts.get(digest) ?? 0) + 1));
          else finding[0] = -Number(firstLine);
          this.findings.writeAt(Number(line) * finding.byteLength, finding);
        }
      }
    }
  }

  /**
   * For each line from the first to the last, how many identical rows come before it. For a row with an
   * earlier one's identity and other content, minus the line of that one.
   */
  between(firstLine: number, lastLine: number): Int32Array {
    const findings = new Int32Array(lastLine - firstLine + 1);
    return this.findings.readAt(firstLine * findings.BYTES_PER_ELEMENT, findings);
  }

  close(): void {
    this.findings.close();
  }
}
