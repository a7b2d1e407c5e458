import { Ctx, Query, Resolver } from 'type-graphql';
import { Organisation } from '../schema/organisation.js';
import type { Context } from './context.js';
import { Terms } from './terms.js';

@Resolver()
export class OrganisationResolver {
  @Query(() => Organisation, { description: 'The organisation that the API key belongs to.' })
  @Terms({ scopes: [] })
  organisation(@Ctx() { view }: Context): Organisation {
    return { name: view.profile.name, timeZone: view.settings.timeZone, mark: view, events: view.position };
  }
}

export const ORGANISATION_RESOLVERS = [OrganisationResolver];
