import { Option, type Command } from 'commander';
import { DEFAULT_EXPORT_OPTIONS as DEFAULTS, type ExportOptions } from '../jobs/exports/options.js';
import { wholeNumber } from './options.js';

export interface ReplicaFlags {
  replicaUrl?: string;
  replicaWaitSeconds: number;
}

export interface ExportFlags extends ReplicaFlags {
  exportRuns: number;
  exportKeepSeconds: number;
}

const LONGEST_SECONDS = 10 * 365 * 86_400;

export const addReplicaOptions = (command: Command): Command =>
  command
    .addOption(
      new Option('--replica-url <url>', 'a streaming replica for exports to read').env(
        'TIDEMARK_REPLICA_URL',
      ),
    )
    .addOption(
      new Option('--replica-wait-seconds <n>', 'how long an export waits for it before reading the primary')
        .env('TIDEMARK_REPLICA_WAIT_SECONDS')
        .argParser(wholeNumber(0, LONGEST_SECONDS))
        .default(DEFAULTS.replicaWaitSeconds),
    );

export const addExportOptions = (command: Command): Command =>
  addReplicaOptions(command)
    .addOption(
      new Option(
        '--export-runs <n>',
        'exports that each process runs at once; 0 leaves them to other servers',
      )
        .env('TIDEMARK_EXPORT_RUNS')
        .argParser(wholeNumber(0, 64))
        .default(DEFAULTS.runs),
    )
    .addOption(
      new Option('--export-keep-seconds <n>', 'how long an export can be downloaded')
        .env('TIDEMARK_EXPORT_KEEP_SECONDS')
        .argParser(wholeNumber(1, LONGEST_SECONDS))
        .default(DEFAULTS.keepSeconds),
    );

export const exportOptionsOf = (flags: ExportFlags): ExportOptions => ({
  runs: flags.exportRuns,
  keepSeconds: flags.exportKeepSeconds,
  replicaUrl: flags.replicaUrl,
  replicaWaitSeconds: flags.replicaWaitSeconds,
});
