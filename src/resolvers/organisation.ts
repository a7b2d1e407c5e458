import { Args, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { checkGeofenceSettings } from '../engine/geofence/settings.js';
import { badInput } from '../engine/refusal.js';
import type { View } from '../loaders/view.js';
import { ApiKey, CreateApiKeyArgs, NewApiKey, RevokeApiKeyArgs } from '../schema/api-key.js';
import { Organisation, UpdateOrganisationArgs } from '../schema/organisation.js';
import { createApiKey, listApiKeys, revokeApiKey } from '../store/api-keys.js';
import { changeOrganisation } from '../store/organisations.js';
import type { Context } from './context.js';
import { Terms } from './terms.js';

@Resolver()
export class OrganisationResolver {
  @Query(() => Organisation, { description: 'The organisation that the API key belongs to.' })
  @Terms({ scopes: [] })
  organisation(@Ctx() { view }: Context): Organisation {
    return organisationOf(view);
  }

  @Mutation(() => Organisation, { description: 'Changes the settings that are given, and keeps the others.' })
  @Terms({ scopes: ['ADMIN'] })
  async updateOrganisation(
    @Args(() => UpdateOrganisationArgs) args: UpdateOrganisationArgs,
    @Ctx() context: Context,
  ): Promise<Organisation> {
    const { ledger } = context;
    const { timeZone, exportMaxAgeSeconds } = args;
    const geofence = checkGeofenceSettings(args.geofence, 'geofence');
    if (exportMaxAgeSeconds !== undefined && exportMaxAgeSeconds < 0) {
      throw badInput(`exportMaxAgeSeconds: ${exportMaxAgeSeconds} is negative; give 0 or more.`);
    }
    await changeOrganisation(ledger.database, ledger.org, { timeZone, geofence, exportMaxAgeSeconds });
    return organisationOf((context.view = await ledger.pin()));
  }
}

@Resolver()
export class ApiKeyResolver {
  @Query(() => ApiKey, { description: 'The key that made this request.' })
  @Terms({ scopes: [] })
  viewer(@Ctx() { caller, view }: Context) {
    return { ...caller, lastUsedAt: view.clockMs };
  }

  @Query(() => [ApiKey], { description: "The organisation's keys, oldest first, revoked ones included." })
  @Terms({ scopes: ['ADMIN'] })
  apiKeys(@Ctx() { ledger }: Context): Promise<ApiKey[]> {
    return listApiKeys(ledger.database, ledger.org);
  }

  @Mutation(() => NewApiKey, { description: 'Makes a key for this organisation.' })
  @Terms({ scopes: ['ADMIN'] })
  createApiKey(
    @Args(() => CreateApiKeyArgs) args: CreateApiKeyArgs,
    @Ctx() { ledger }: Context,
  ): Promise<NewApiKey> {
    return createApiKey(ledger.database, ledger.org, args);
  }

  @Mutation(() => ApiKey, {
    description: 'Makes every server refuse a key from its next request on, and closes its subscriptions.',
  })
  @Terms({ scopes: ['ADMIN'] })
  revokeApiKey(
    @Args(() => RevokeApiKeyArgs) { id }: RevokeApiKeyArgs,
    @Ctx() { ledger }: Context,
  ): Promise<ApiKey> {
    return revokeApiKey(ledger.database, ledger.org, id);
  }
}

export const ORGANISATION_RESOLVERS = [OrganisationResolver, ApiKeyResolver];

function organisationOf(view: View): Organisation {
  const { timeZone, exportMaxAgeSeconds } = view.settings;
  return { name: view.profile.name, timeZone, exportMaxAgeSeconds, mark: view, events: view.position };
}
