import { DOMAIN_OF } from '../../engine/log/subjects.js';
import { addToList } from '../../engine/map-of-lists.js';
import type { Block } from '../../engine/resolution/blocks/block.js';
import { withVersions, type Recent } from '../../engine/resolution/blocks/recent.js';
import { leaseProgress, startProgress } from '../../store/progress.js';
import { readBlocks, readReach, type StoredBlock } from '../../store/resolution/blocks.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import { CASE_SUMMARIES, firstStep, loadVersions, storeSpan } from './summarise.js';

/** Blocks that together hold every change up to `reach`, and so serve every mark up to there. */
export interface BlockList {
  readonly stored: ReadonlyMap<string, readonly StoredBlock[]>;
  readonly storedReach: number;
  readonly recent: Recent;
  readonly reach: number;
  /** Where the log stood when the stored blocks were last listed. */
  readonly listedAt: number;
}

/** After this many events, the builder has probably stored the recent changes. */
const RELIST_POSITIONS = 5000;
/** More than one step of the builder makes. */
const MOST_RECENT_ROWS = 200_000;
/** So few events are summarised in memory without first asking how large they are. */
const FEW_POSITIONS = 200;

/** Keeps an organisation's list of blocks up with its log. */
export class BlockLists {
  private readonly shelf: Shelf<BlockList>;
  private catchingUp?: Promise<BlockList>;
  /** No event after this position concerns cases. */
  private lastTouched: number;

  constructor(private readonly mirror: Mirror) {
    this.shelf = mirror.shelf();
    this.lastTouched = mirror.position;
    mirror.follow((events) => {
      const last = events.findLast(({ subject }) => subject && DOMAIN_OF[subject] === 'RESOLUTION');
      if (last) this.lastTouched = last.position;
    });
  }

  async reaching(position: number): Promise<BlockList> {
    let list = this.held();
    while (!list || list.reach < position) {
      list = await (this.catchingUp ??= this.catchUp().finally(() => (this.catchingUp = undefined)));
    }
    return list;
  }

  /** For when a listed block turns out to be gone. */
  forget(): void {
    this.shelf.clear();
  }

  private held(): BlockList | undefined {
    const list = this.shelf.get('');
    const quiet = list && list.reach >= this.lastTouched && list.reach < this.mirror.position;
    return quiet ? { ...list, reach: this.mirror.position } : list;
  }

  private async catchUp(): Promise<BlockList> {
    const { database, org, position } = this.mirror;
    let list = this.held();
    if (!list || isOld(list, position) || !(await this.isOneStep(list.reach, position))) {
      list = await this.relisted(list, position);
    }
    if (list.reach < position) {
      const added = await loadVersions(database, org, { after: list.reach, upTo: position });
      list = { ...list, recent: withVersions(list.recent, added), reach: position };
    }
    this.shelf.set('', list, listBytes(list));
    return list;
  }

  private async relisted(held: BlockList | undefined, position: number): Promise<BlockList> {
    const { database, org } = this.mirror;
    let { blocks, reach } = await readBlocks(database, org);
    if (held && held.storedReach >= reach && (await this.isOneStep(held.storedReach, position))) {
      return { ...held, listedAt: position };
    }
    while (!(await this.isOneStep(reach, position))) {
      await this.helpBuilder(position);
      ({ blocks, reach } = await readBlocks(database, org));
    }
    const stored = new Map<string, StoredBlock[]>();
    for (const block of blocks) addToList(stored, block.table, block);
    return { stored, storedReach: reach, recent: new Map(), reach, listedAt: position };
  }

  private async isOneStep(after: number, upTo: number): Promise<boolean> {
    const { database, org } = this.mirror;
    return upTo - after <= FEW_POSITIONS || (await firstStep(database, org, { after, upTo })).upTo === upTo;
  }

  /**
   * When the builder is far behind, as after a large import, takes turns with it. Summarising the gap in
   * memory would take as long, without a bound on that memory, and again in every process.
   */
  private async helpBuilder(position: number): Promise<void> {
    const { database, org } = this.mirror;
    await startProgress(database, org, CASE_SUMMARIES);
    for (let behind = true; behind;) {
      behind = await database.transaction(async (sql) => {
        await leaseProgress(sql, org, CASE_SUMMARIES, true);
        const after = await readReach(sql, org);
        if (after >= position) return false;
        await storeSpan(sql, org, await firstStep(sql, org, { after, upTo: position }));
        return true;
      });
    }
  }
}

const isOld = ({ listedAt, recent }: BlockList, position: number) =>
  position - listedAt > RELIST_POSITIONS || sum(recent, ({ rows }) => rows) > MOST_RECENT_ROWS;

const listBytes = ({ stored, recent }: BlockList) =>
  sum(stored, () => 300) + sum(recent, ({ rows }) => 5000 + 500 * rows);

function sum(tables: ReadonlyMap<string, readonly Block[]>, measure: (block: Block) => number): number {
  let total = 0;
  for (const blocks of tables.values()) for (const block of blocks) total += measure(block);
  return total;
}
