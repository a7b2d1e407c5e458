import { Command } from 'commander';
import { SCOPES, type Scope } from '../../engine/log/scopes.js';
import { located } from '../../engine/refusal.js';
import { formatInstant, parseInstant } from '../../engine/time/instant.js';
import type { ApiKey } from '../../store/api-keys.js';
import { organisationCommand, wholeNumber, withOrganisation, type OrganisationFlags } from '../options.js';
import { printTable } from '../table.js';

interface CreateFlags extends OrganisationFlags {
  scope: string[];
  costPerMinute?: number;
  expiresAt?: string;
}

const store = () => import('../../store/api-keys.js');

const create = organisationCommand(
  'create',
  'Make an API key, and print its secret, which is shown only this once',
  'tidemark key create admin --scope ADMIN',
  'tidemark key create storefront --scope INVENTORY_READ --cost-per-minute 5000 --org acme',
)
  .argument('<name>', 'what the key is for')
  .requiredOption('--scope <scopes...>', `what it may do: ${SCOPES.join(', ')}`)
  .option(
    '--cost-per-minute <n>',
    'its budget; an admin key has none unless given',
    wholeNumber(1, 2 ** 31 - 1),
  )
  .option('--expires-at <instant>', 'when it stops working, such as 2030-01-01T00:00:00Z')
  .action(async (name: string, flags: CreateFlags) => {
    const scopes = flags.scope.flatMap((each) => each.toUpperCase().split(',')) as Scope[];
    const request = { name, scopes, costPerMinute: flags.costPerMinute, expiresAt: expiryOf(flags) };
    const { createApiKey } = await store();
    const { key, secret } = await withOrganisation(flags, (database, org) =>
      createApiKey(database, org, request),
    );
    console.error(`Made ${key.id}. Keep its secret, which cannot be shown again.`);
    console.log(secret);
  });

const list = organisationCommand('list', "List an organisation's API keys", 'tidemark key list').action(
  async (flags: OrganisationFlags) => {
    const keys = await withOrganisation(flags, (await store()).listApiKeys);
    printTable(
      ['ID', 'NAME', 'SCOPES', 'COST/MINUTE', 'STATE', 'LAST USED'],
      keys.map((key) => [
        ...[key.id, key.name, key.scopes.join(','), key.costPerMinute ?? 'unlimited', stateOf(key)],
        key.lastUsedAt === null ? 'never' : formatInstant(key.lastUsedAt),
      ]),
    );
  },
);

const revoke = organisationCommand(
  'revoke',
  'Revoke an API key on every server, at once',
  'tidemark key revoke key_0123456789abcdef',
)
  .argument('<id>', 'its id, or its name if no other unrevoked key has it')
  .action(async (given: string, flags: OrganisationFlags) => {
    const { listApiKeys, revokeApiKey } = await store();
    const key = await withOrganisation(flags, async (database, org) => {
      const keys = await listApiKeys(database, org);
      const named = keys.filter(({ name, revokedAt }) => name === given && revokedAt === null);
      const byName = named.length === 1 && !keys.some(({ id }) => id === given);
      return revokeApiKey(database, org, byName ? named[0].id : given);
    });
    console.log(`Revoked ${key.id}.`);
  });

export const command = new Command('key')
  .description('Make, list and revoke API keys')
  .addHelpText('after', '\nExample:\n  tidemark key create storefront --scope INVENTORY_READ')
  .addCommand(create)
  .addCommand(list)
  .addCommand(revoke);

function expiryOf({ expiresAt }: CreateFlags): number | undefined {
  try {
    return expiresAt === undefined ? undefined : parseInstant(expiresAt);
  } catch (error) {
    throw located(error, '--expires-at');
  }
}

function stateOf({ revokedAt, expiresAt }: ApiKey): string {
  if (revokedAt !== null) return `revoked ${formatInstant(revokedAt)}`;
  if (expiresAt === null) return 'active';
  return `${expiresAt > Date.now() ? 'expires' : 'expired'} ${formatInstant(expiresAt)}`;
}
