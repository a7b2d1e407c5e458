export interface ExportOptions {
  /** How many runs this process works on at once. With none, it leaves them to other servers. */
  readonly runs?: number;
  /** How long a file can be downloaded. */
  readonly keepSeconds?: number;
  /** A streaming replica to read from. */
  readonly replicaUrl?: string;
  /** How long a run waits for the replica to reach its mark, before it reads the primary. */
  readonly replicaWaitSeconds?: number;
  /** How long a silent server keeps a run before another takes it over. */
  readonly leaseMs?: number;
}

export const DEFAULT_EXPORT_OPTIONS = {
  runs: 2,
  keepSeconds: 86_400,
  replicaWaitSeconds: 300,
  leaseMs: 10_000,
} as const;

export const replicaOf = ({
  replicaUrl,
  replicaWaitSeconds = DEFAULT_EXPORT_OPTIONS.replicaWaitSeconds,
}: ExportOptions) => (replicaUrl ? { url: replicaUrl, waitMs: replicaWaitSeconds * 1000 } : undefined);
