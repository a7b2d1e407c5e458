import { draftBlocks, worthMerging, type Draft } from './block.js';
import type { Version } from './tables.js';

/** By table, the blocks of changes that are not stored yet. They are few, so they are not cut into parts. */
export type Recent = ReadonlyMap<string, readonly Draft[]>;

export function withVersions(recent: Recent, added: ReadonlyMap<string, readonly Version[]>): Recent {
  const tables = new Map(recent);
  for (const [table, versions] of added) {
    const drafts = recent.get(table) ?? [];
    const merged = worthMerging(drafts, versions);
    const redrafted = draftBlocks(table, versions.concat(...merged.map((draft) => draft.versions)));
    tables.set(table, [...drafts.filter((draft) => !merged.includes(draft)), ...redrafted]);
  }
  return tables;
}
