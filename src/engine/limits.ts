/** Every bound on a request. The command makes a flag and an environment variable of each. */
export const LIMITS = {
  requestBytes: { standard: 16 * 2 ** 20, description: 'bytes in a request' },
  events: { standard: 10_000, description: 'events in one record' },
  keys: { standard: 1000, description: 'keys in a list, or rows in a page' },
  buckets: { standard: 100_000, description: 'buckets or groups in an answer' },
  tokens: { standard: 20_000, description: 'tokens in a query' },
  depth: { standard: 20, description: 'levels of nesting in a query' },
  aliases: { standard: 500, description: 'aliases in a query' },
  cost: { standard: 200_000, description: 'cost of one request' },
  queuedExports: { standard: 1000, description: 'exports of one organisation waiting to run' },
  subscriptions: { standard: 1000, description: 'operations under way on one WebSocket' },
  rowBytes: { standard: 2 ** 20, description: 'bytes in an imported row' },
} as const;

export type Limits = Record<keyof typeof LIMITS, number>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, { standard }]) => [name, standard]),
) as Limits;
