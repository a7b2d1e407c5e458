import type { Operation } from '../../api/client';
import type { Scope } from '../../api/session';
import { dateOf, iso } from '../../format';
import { daysEnding, rangeOf } from '../../ui/time-fields';
import { fenceQuery, findLocation } from '../geofence/queries';
import { CATALOGUE, findStock, HISTORY, STOCK, WATCH } from '../inventory/queries';
import { findCases, PIVOT } from '../resolution/queries';
import { findWork, ROSTER } from '../saturation/queries';

export const WELCOME = `# Ctrl-Enter runs a query.
# Ctrl-Space completes a name.
# The book on the left has the docs.
{
  organisation {
    name
    timeZone
    events
    mark
  }
}
`;

interface Example {
  readonly title: string;
  readonly scope: Scope;
  readonly build: () => Promise<Operation>;
}

/** Where the organisation has no data yet, an example still runs, on this key. */
const PLACEHOLDER = 'example';

const today = () => dateOf(Date.now());

async function someStock() {
  const { sku, untilMs = Date.now() } = (await findStock()) ?? { sku: PLACEHOLDER };
  return { sku, at: iso(untilMs) };
}

export const EXAMPLES: readonly Example[] = [
  {
    title: 'Stock at an instant',
    scope: 'INVENTORY_READ',
    build: async () => ({ query: STOCK, variables: await someStock() }),
  },
  {
    title: 'Stock-outs',
    scope: 'INVENTORY_READ',
    async build() {
      const { sku, at } = await someStock();
      return {
        query: HISTORY,
        variables: { sku, range: rangeOf(daysEnding(dateOf(at), 28)), every: 'WEEK' },
      };
    },
  },
  {
    title: 'In stock, no polyester',
    scope: 'INVENTORY_READ',
    async build() {
      const where = [{ name: 'material', notIn: ['polyester'] }];
      return { query: CATALOGUE, variables: { at: (await someStock()).at, inStock: true, where } };
    },
  },
  {
    title: 'Shoppers’ saturation',
    scope: 'SATURATION_READ',
    build: async () => ({ query: ROSTER, variables: { date: (await findWork())?.date ?? today() } }),
  },
  {
    title: 'Resolution by region',
    scope: 'RESOLUTION_READ',
    async build() {
      const range = rangeOf(daysEnding((await findCases())?.lastDay ?? today(), 28));
      return { query: PIVOT, variables: { dim: ['REGION'], byAttribute: [], range } };
    },
  },
  {
    title: 'A learned fence',
    scope: 'GEOFENCE_READ',
    build: async () => ({
      query: fenceQuery(false),
      variables: { location: (await findLocation()) ?? PLACEHOLDER },
    }),
  },
  {
    title: 'Watch stock',
    scope: 'INVENTORY_READ',
    build: async () => ({ query: WATCH, variables: { sku: (await someStock()).sku } }),
  },
];
