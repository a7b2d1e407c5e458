import { badInput, shown } from '../engine/refusal.js';
import { createApiKey, listApiKeys } from '../store/api-keys.js';
import type { Database } from '../store/database.js';
import { ensureOrganisation } from '../store/organisations.js';
import { populateDemo } from './populate.js';

const KEY_NAME = 'tidemark demo';

const coat = (when: string) =>
  `inventory(sku: "COAT-CAMEL-M", ${when}: "2026-03-02T10:00:00Z") { available }`;
export const SAMPLE_QUERY = `{ really: ${coat('at')} seenThen: ${coat('knownAt')} }`;

/** Makes the demo's organisation, or takes up the one that an earlier demo made, and gives a new admin secret. */
export async function openDemo(
  database: Database,
  name: string,
  seed: number,
): Promise<{ org: number; secret: string }> {
  const { org, created } = await ensureOrganisation(database, name);
  if (created) await populateDemo(database, org, { seed });
  else if (!(await listApiKeys(database, org)).some((key) => key.name === KEY_NAME)) {
    throw badInput(`The organisation ${shown(name)} exists and is not a finished demo; give another --org.`);
  }
  const { secret } = await createApiKey(database, org, { name: KEY_NAME, scopes: ['ADMIN'] });
  return { org, secret };
}
