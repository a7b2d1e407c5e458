import type { NewEvent } from '../engine/log/event.js';
import type { BadRow, BadRows } from './bad-rows.js';
import type { Settled } from './table/conventions.js';

export interface RunOptions {
  /** What the list of imports calls the source. */
  readonly name: string;
  readonly skipBadRows?: boolean;
  readonly dryRun?: boolean;
  readonly onProgress?: (label: string, share: number, detail?: string) => void;
  /** Told of each line that a stream skips, since its summary may never come. */
  readonly onSkip?: (row: BadRow) => void;
}

/** What an import did, or in a dry run, would do. */
export interface Summary {
  readonly number?: number;
  readonly resumed: boolean;
  readonly recorded: number;
  readonly duplicates: number;
  /** Rows whose event is in the log but has been voided, and stays so. */
  readonly voided: number;
  /** Duplicates that were recorded again, because their value had been changed since. */
  readonly restored: number;
  readonly bad: BadRows;
  readonly skippedTimes: number;
  readonly repeatedTimes: number;
  readonly settled: Settled;
  /** A dry run's first events. */
  readonly preview: readonly NewEvent[];
}
