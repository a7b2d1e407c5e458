import { GraphQLScalarType } from 'graphql';

/** A scalar that is ISO text outside and milliseconds inside. */
export const instant = (name) =>
  new GraphQLScalarType({ name, parseValue: Date.parse, serialize: (ms) => new Date(ms).toISOString() });
