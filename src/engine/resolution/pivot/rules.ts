import { badInput, shown } from '../../refusal.js';
import { MINUTE_MS } from '../../time/instant.js';

export interface GivenRules {
  readonly maxTransfers?: number | null;
  readonly assumeResolvedAfterMinutes?: number | null;
  readonly durationBinsSeconds?: readonly number[] | null;
}

export interface Rules {
  readonly maxTransfers: number;
  /** An open case whose last message is no later than this counts as resolved. */
  readonly silentSinceMs: number | null;
  /** Rising, and all above 0, where the first bin always starts. */
  readonly binEdgesSeconds: readonly number[];
}

export const DEFAULT_MAX_TRANSFERS = 1;
export const DEFAULT_BIN_EDGES_SECONDS = [60, 300, 900, 3600, 14_400, 86_400];

export function checkRules(given: GivenRules | null | undefined, clockMs: number): Rules {
  const maxTransfers = given?.maxTransfers ?? DEFAULT_MAX_TRANSFERS;
  const minutes = given?.assumeResolvedAfterMinutes ?? null;
  const edges = given?.durationBinsSeconds ?? DEFAULT_BIN_EDGES_SECONDS;
  refuseNegative('maxTransfers', maxTransfers);
  refuseNegative('assumeResolvedAfterMinutes', minutes ?? 0);
  if (edges.some((edge, index) => edge <= (index > 0 ? edges[index - 1] : -1))) {
    throw badInput(
      `rules.durationBinsSeconds: ${shown(edges)} does not rise from 0 or more; give edges such as [60, 300, 900].`,
    );
  }
  return {
    maxTransfers,
    silentSinceMs: minutes === null ? null : clockMs - minutes * MINUTE_MS,
    binEdgesSeconds: edges.filter((edge) => edge > 0),
  };
}

function refuseNegative(name: string, value: number): void {
  if (value < 0) throw badInput(`rules.${name}: ${value} is negative; give 0 or more.`);
}
