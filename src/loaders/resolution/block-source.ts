import DataLoader from 'dataloader';
import type { MaybeAsync } from '../../engine/maybe-async.js';
import { Refusal } from '../../engine/refusal.js';
import { draftColumn, type Block, type Draft } from '../../engine/resolution/blocks/block.js';
import { columnBytes, unpackColumn, type Column } from '../../engine/resolution/blocks/columns.js';
import type { BlockSource } from '../../engine/resolution/blocks/source.js';
import { columnNames, type ColumnName, type ColumnNamed } from '../../engine/resolution/blocks/tables.js';
import { readColumns, type StoredBlock } from '../../store/resolution/blocks.js';
import type { Shelf } from '../cache.js';
import type { Mirror } from '../mirror.js';
import type { View } from '../view.js';
import { BlockLists, type BlockList } from './block-lists.js';

const ATTEMPTS = 3;
/** What is worked out from a recent block goes when the block does, which is soon, so a rough bound will do. */
const KEPT_PER_DRAFT = 40;
const keptOfDrafts = new WeakMap<Block, Map<string, unknown>>();
/** A string that is made once is hashed once, and hashing took a tenth of a small query's time. */
const COLUMN_KEYS: Partial<Record<ColumnName, string>> = {};
const KEYS_PER_BLOCK = 40;
const shelfKeys = new WeakMap<Block, Map<string, string>>();

class BlockGone extends Error {}

/** Runs a read over the blocks at a view's mark, and again if a rebuild or a merge took one away meanwhile. */
export async function withBlocks<Result>(
  view: View,
  read: (source: BlockSource) => Promise<Result>,
): Promise<Result> {
  const lists = view.mirror.part(BlockLists);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return await read(new ViewBlocks(view, await lists.reaching(view.position)));
    } catch (error) {
      if (!(error instanceof BlockGone)) throw error;
      lists.forget();
    }
  }
  throw new Refusal('UNAVAILABLE', 'The summaries of cases keep being replaced; try again shortly.');
}

class ViewBlocks implements BlockSource {
  readonly position: number;
  readonly reach: number;
  private readonly stored: StoredColumns;

  constructor(
    private readonly view: View,
    private readonly list: BlockList,
  ) {
    this.position = view.position;
    this.reach = list.reach;
    this.stored = view.mirror.part(StoredColumns);
  }

  blocks(table: string): readonly Block[] {
    return [...(this.list.stored.get(table) ?? []), ...(this.list.recent.get(table) ?? [])];
  }

  column<Name extends ColumnName>(block: Block, name: Name): MaybeAsync<ColumnNamed<Name>> {
    const key = (COLUMN_KEYS[name] ??= `column ${name}`);
    const keep = (column: Column) => {
      this.keep(block, key, column, columnBytes(column));
      return column as ColumnNamed<Name>;
    };
    const held = this.recall(block, key) as ColumnNamed<Name> | undefined;
    return (
      held ??
      (isStored(block) ? this.stored.load(block, name).then(keep) : keep(draftColumn(block as Draft, name)))
    );
  }

  recall(block: Block, key: string): unknown {
    return isStored(block) ? this.stored.shelf.get(shelfKey(block, key)) : keptOfDrafts.get(block)?.get(key);
  }

  keep(block: Block, key: string, value: unknown, bytes: number): void {
    if (isStored(block)) return this.stored.shelf.set(block.id + key, value, bytes, this.view.scan);
    const kept = keptOfDrafts.get(block);
    if (kept && kept.size < KEPT_PER_DRAFT) kept.set(key, value);
    else keptOfDrafts.set(block, new Map([[key, value]]));
  }
}

/** Reads the columns of stored blocks in batches, each once however many requests are waiting for it. */
class StoredColumns {
  readonly shelf: Shelf<unknown>;
  private readonly loader: DataLoader<{ id: string; place: number }, Column, string>;

  constructor(mirror: Mirror) {
    this.shelf = mirror.shelf();
    this.loader = new DataLoader(
      async (wanted) => {
        const packed = await readColumns(mirror.database, mirror.org, wanted);
        return packed.map((bytes) => (bytes ? unpackColumn(bytes) : new BlockGone()));
      },
      { cacheKeyFn: ({ id, place }) => `${id} ${place}`, maxBatchSize: 500 },
    );
  }

  load({ id, table }: StoredBlock, name: ColumnName): Promise<Column> {
    const wanted = { id, place: columnNames(table).indexOf(name) };
    return this.loader.load(wanted).finally(() => this.loader.clear(wanted));
  }
}

function shelfKey(block: StoredBlock, key: string): string {
  let keys = shelfKeys.get(block);
  if (!keys || keys.size > KEYS_PER_BLOCK) shelfKeys.set(block, (keys = new Map<string, string>()));
  if (!keys.has(key)) keys.set(key, block.id + key);
  return keys.get(key)!;
}

const isStored = (block: Block): block is StoredBlock => 'id' in block;
