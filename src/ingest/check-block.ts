import { crc32 } from 'node:zlib';
import type { NewEvent } from '../engine/log/event.js';
import { compareText } from '../engine/text-order.js';
import { addBadRows, noBadRows, type BadRows } from './bad-rows.js';
import { readBlock, ROWS_AT_ONCE, type Entry, type Format } from './read-block.js';
import { DIGEST_LENGTH, sighting } from './repeats.js';
import type { Block } from './source/blocks.js';
import type { Conventions, Settled } from './table/conventions.js';
import { digestOf } from './table/row-ids.js';
import { hasRowIds } from './table/row-reader.js';

export interface Task {
  readonly block: Block;
  readonly format: Format;
  readonly settled: Settled;
}

/** Where a block's events lie in the file and among ids. */
export interface Bounds {
  readonly events: number;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly leastId: string;
  readonly greatestId: string;
}

export interface CheckedBlock extends Pick<Conventions, 'shown' | 'doubts'> {
  /** The events, in lines for `unpackEntries`. */
  readonly packed: Uint8Array;
  readonly bounds: Bounds;
  /** For `Repeats`, one a line. */
  readonly sightings: string;
  readonly bad: BadRows;
  readonly skippedTimes: number;
  readonly repeatedTimes: number;
}

type Packed = [
  line: number,
  id: string,
  kind: string,
  subject: unknown,
  key: unknown,
  at: unknown,
  body: unknown,
];

/** All the work on a block that needs no other block, and so can be done in any thread. */
export function checkBlock({ block, format, settled }: Task): CheckedBlock {
  const rowIds = format.table !== undefined && hasRowIds(format.table);
  const [texts, sightings]: [string[], string[]] = [[], []];
  const waiting = { packed: [] as Packed[], sightings: [] as string[] };
  function flush(): void {
    if (waiting.packed.length === 0) return;
    texts.push(JSON.stringify(waiting.packed.splice(0)));
    sightings.push(waiting.sightings.splice(0).join('\n'));
  }
  let [events, leastId, greatestId] = [0, '', ''];
  const { bad: badRows, reader } = readBlock(block, format, settled, (event, line) => {
    const { id, kind, subject, key, at, body } = event;
    waiting.packed.push([line, id, kind, subject, key, at, body]);
    waiting.sightings.push(
      rowIds
        ? sighting(id.slice(-DIGEST_LENGTH), line)
        : sighting(digestOf(id), line, crc32(`${kind} ${key} ${at} ${JSON.stringify(body)}`)),
    );
    if (compareText(id, greatestId) > 0) greatestId = id;
    if (leastId === '' || compareText(id, leastId) < 0) leastId = id;
    if (++events % ROWS_AT_ONCE === 0) flush();
  });
  flush();
  const bad = noBadRows();
  addBadRows(bad, badRows);
  const [firstLine, lastLine] = [block.lines[0], block.lines.at(-1)!];
  return {
    packed: Buffer.from(texts.join('\n')),
    bounds: { events, firstLine, lastLine, leastId, greatestId },
    sightings: sightings.join('\n'),
    bad,
    shown: reader?.conventions.shown ?? {},
    doubts: reader?.conventions.doubts ?? {},
    skippedTimes: reader?.dates.skipped ?? 0,
    repeatedTimes: reader?.dates.repeated ?? 0,
  };
}

export const unpackEntries = (text: string): Entry[] =>
  (JSON.parse(text) as Packed[]).map(
    (row) =>
      ({
        line: row[0],
        id: row[1],
        kind: row[2],
        subject: row[3],
        key: row[4],
        at: row[5],
        body: row[6],
      }) as Entry,
  );

export const withId = <Event extends NewEvent>(event: Event, id: string): Event => ({ ...event, id });
