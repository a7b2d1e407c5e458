import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { draftBlocks, splitIntoParts, versionsIn } from '../engine/resolution/blocks/block.js';
import { unpackColumn } from '../engine/resolution/blocks/columns.js';
import { CASES, columnNames, type Version } from '../engine/resolution/blocks/tables.js';
import { dateOfDayNumber } from '../engine/time/calendar.js';
import {
  CASE_SUMMARIES,
  firstStep,
  loadVersions,
  STEP_POSITIONS,
  storeSpan,
} from '../loaders/resolution/summarise.js';
import type { Database } from '../store/database.js';
import {
  deleteBlocks,
  readBlocks,
  readReach,
  readWholeBlocks,
  type StoredBlock,
} from '../store/resolution/blocks.js';
import type { Derivation } from './derivation.js';

/** Storing a few changes costs more than servers pay to hold them, so this many may gather in a long log. */
const GATHERED_POSITIONS = 4000;

export const RESOLUTION_DERIVATIONS = [caseSummaries()];

/** Keeps the stored blocks of cases and attributes. They say for themselves how far they reach. */
export function caseSummaries(stepPositions = STEP_POSITIONS): Derivation {
  return {
    name: CASE_SUMMARIES,
    async advance(sql, org, _from, head) {
      const after = await readReach(sql, org);
      if (head - after < Math.max(1, Math.min(GATHERED_POSITIONS, Math.floor(after / 100)))) return head;
      const step = await firstStep(sql, org, { after, upTo: Math.min(head, after + stepPositions) });
      await storeSpan(sql, org, step);
      return step.upTo;
    },
    verify,
    clear: deleteBlocks,
  };
}

/** A part's blocks depend on where the builder's steps fell, but the beginnings and ends in them do not. */
async function* verify(database: Database, org: number): AsyncGenerator<string> {
  const balances = new Map<string, number>();
  const enter = (table: string, versions: readonly Version[], side: number) => {
    for (const [part, rows] of splitIntoParts(table, versions)) {
      const name = partName(table, part);
      balances.set(name, ((balances.get(name) ?? 0) + side * checksum(table, rows)) | 0);
    }
  };

  const damaged: string[] = [];
  const reach = await database.transaction(
    async (sql) => {
      const { blocks, reach } = await readBlocks(sql, org);
      for (const block of blocks) {
        const versions = soundVersions(block, (await readWholeBlocks(sql, org, [block.id])).get(block.id)!);
        if (versions) enter(block.table, versions, 1);
        else damaged.push(`block ${block.id} of ${partName(block.table, block.part)} is damaged`);
      }
      return reach;
    },
    { consistent: true },
  );
  yield* damaged;

  for (let after = 0; after < reach;) {
    const step = await firstStep(database, org, { after, upTo: reach });
    for (const [table, versions] of await loadVersions(database, org, step)) enter(table, versions, -1);
    after = step.upTo;
  }
  for (const [name, balance] of balances) if (balance !== 0) yield `${name} differ from a replay`;
}

/** A block's rows, unless they cannot be read, are out of order or belie what is listed of the block. */
function soundVersions(block: StoredBlock, packed: readonly Uint8Array[]): Version[] | undefined {
  try {
    const versions = versionsIn(block, packed.map(unpackColumn));
    const [redrafted] = draftBlocks(block.table, versions);
    return isDeepStrictEqual({ ...block, ...redrafted }, { ...block, versions }) ? versions : undefined;
  } catch {
    return undefined;
  }
}

function checksum(table: string, versions: readonly Version[]): number {
  const fields = columnNames(table).filter((name) => name !== 'until');
  let sum = 0;
  for (const version of versions) {
    const hash = createHash('sha256').update(JSON.stringify(version, fields)).digest();
    if (version.sign >= 0) sum += hash.readInt32LE(0);
    if (version.sign <= 0) sum += Math.imul(hash.readInt32LE(4) | 1, version.until);
    sum |= 0;
  }
  return sum;
}

const partName = (table: string, part: number) =>
  table === CASES ? `the cases of ${dateOfDayNumber(part)}` : `the values of ${table} in part ${part}`;
