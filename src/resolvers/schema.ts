import 'reflect-metadata';
import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync, type PubSub } from 'type-graphql';
import { bindResolvers } from './bind.js';
import { EXPORT_RESOLVERS } from './exports.js';
import { GEOFENCE_RESOLVERS } from './geofence/index.js';
import { INVENTORY_RESOLVERS } from './inventory/index.js';
import { LogResolver } from './log.js';
import { ORGANISATION_RESOLVERS } from './organisation.js';
import { RESOLUTION_RESOLVERS } from './resolution/index.js';
import { SATURATION_RESOLVERS } from './saturation/index.js';

/** The executable schema. Its resolvers keep no state: all that they need comes in the `Context`. */
export const schema: GraphQLSchema = buildSchemaSync({
  resolvers: [
    LogResolver,
    ...INVENTORY_RESOLVERS,
    ...SATURATION_RESOLVERS,
    ...RESOLUTION_RESOLVERS,
    ...GEOFENCE_RESOLVERS,
    ...EXPORT_RESOLVERS,
    ...ORGANISATION_RESOLVERS,
  ],
  // Required, but never called: subscriptions follow the log.
  pubSub: {} as PubSub,
  // The check runs a whole introspection at every start. A test runs it instead.
  skipCheck: true,
});
bindResolvers(schema);
