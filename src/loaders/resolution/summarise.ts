import {
  draftBlocks,
  draftColumn,
  splitIntoParts,
  versionsIn,
  worthMerging,
} from '../../engine/resolution/blocks/block.js';
import { packColumn, unpackColumn } from '../../engine/resolution/blocks/columns.js';
import { columnNames, type Version } from '../../engine/resolution/blocks/tables.js';
import { keysMentioned, versionsWithin, type Span } from '../../engine/resolution/blocks/versions.js';
import type { Sql, Transaction } from '../../store/database.js';
import { readFirstPositions } from '../../store/keys.js';
import {
  deleteRetiredBlocks,
  readBlocksOfParts,
  readWholeBlocks,
  replaceBlocks,
  saveReach,
  type NewBlock,
  type StoredBlock,
} from '../../store/resolution/blocks.js';
import { readHistories, readWhereDescriptionsPass } from '../../store/resolution/messages.js';

/** The name under which the right to write blocks is leased. */
export const CASE_SUMMARIES = 'case summaries';

/** The most positions of the log that are summarised at once. */
export const STEP_POSITIONS = 20_000;

/** A description can hold hundreds of attributes, and each makes a version. */
const STEP_DESCRIBED_CHARACTERS = 2_500_000;
const MERGE_ROWS = 2 ** 16;

/** As much of the start of a span as may be summarised at once, which is at least one event. */
export async function firstStep(sql: Sql, org: number, { after, upTo }: Span): Promise<Span> {
  const longest = { after, upTo: Math.min(upTo, after + STEP_POSITIONS) };
  return {
    after,
    upTo: (await readWhereDescriptionsPass(sql, org, longest, STEP_DESCRIBED_CHARACTERS)) ?? longest.upTo,
  };
}

/** By table, the versions that began or ended within a span of the log. */
export async function loadVersions(sql: Sql, org: number, span: Span): Promise<Map<string, Version[]>> {
  const histories = await readHistories(sql, org, span);
  const numbers = keysMentioned(histories);
  const wanted = [...numbers].flatMap(([subject, keys]) =>
    Array.from(keys.keys(), (key) => ({ subject, key })),
  );
  const positions = wanted.length > 0 ? await readFirstPositions(sql, org, wanted) : [];
  wanted.forEach(({ subject, key }, index) => numbers.get(subject)!.set(key, positions[index]!));
  return versionsWithin(histories, span, (subject, key) => numbers.get(subject)!.get(key)!);
}

/** Adds the span that follows the stored blocks to them. The caller holds the lease. */
export async function storeSpan(sql: Transaction, org: number, span: Span): Promise<void> {
  const parts = [...(await loadVersions(sql, org, span))].flatMap(([table, added]) =>
    Array.from(splitIntoParts(table, added), ([part, versions]) => ({ table, part, versions })),
  );
  const stored = new Map<string, StoredBlock[]>(parts.map(({ table, part }) => [`${part} ${table}`, []]));
  for (const block of parts.length > 0 ? await readBlocksOfParts(sql, org, parts) : []) {
    stored.get(`${block.part} ${block.table}`)!.push(block);
  }

  let merges: Merge[] = [];
  let rows = 0;
  for (const [index, { table, part, versions }] of parts.entries()) {
    const blocks = worthMerging(stored.get(`${part} ${table}`)!, versions);
    merges.push({ table, part, versions, blocks });
    rows = blocks.reduce((sum, block) => sum + block.rows, rows + versions.length);
    if (rows < MERGE_ROWS && index + 1 < parts.length) continue;
    await merge(sql, org, merges);
    [merges, rows] = [[], 0];
  }
  await deleteRetiredBlocks(sql, org);
  await saveReach(sql, org, span.upTo);
}

interface Merge {
  readonly table: string;
  readonly part: number;
  readonly versions: readonly Version[];
  readonly blocks: readonly StoredBlock[];
}

async function merge(sql: Transaction, org: number, merges: readonly Merge[]): Promise<void> {
  const retired = merges.flatMap(({ blocks }) => blocks);
  const packed = await readWholeBlocks(
    sql,
    org,
    retired.map(({ id }) => id),
  );
  const added = merges.flatMap(({ table, part, versions, blocks }): NewBlock[] => {
    const held = blocks.map((block) => versionsIn(block, packed.get(block.id)!.map(unpackColumn)));
    return draftBlocks(table, versions.concat(...held)).map((draft) => ({
      ...draft,
      part,
      columns: columnNames(table).map((name) => packColumn(draftColumn(draft, name))),
    }));
  });
  await replaceBlocks(sql, org, retired, added);
}
