import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { badInput, Refusal } from '../engine/refusal.js';

export const INTERNAL = 'INTERNAL_SERVER_ERROR';

/** The library's messages can quote a value of any length. */
const LONGEST_MESSAGE = 1000;

/** An error as a caller sees it. Only a refusal keeps its message: anything else is our own fault. */
export function shapeError(error: unknown): GraphQLFormattedError {
  const { locations, path } = error instanceof GraphQLError ? error : ({} as Partial<GraphQLError>);
  const cause = causeOf(error);
  const place = { ...(locations && { locations }), ...(path && { path }) };
  if (cause instanceof Refusal)
    return { message: cutShort(cause.message), ...place, extensions: cause.extensions };
  return {
    message: 'Something went wrong in the server, and has been logged.',
    ...place,
    extensions: { code: INTERNAL },
  };
}

/** What was first thrown. A null variable where an argument needs a value is found only by the executor. */
export function causeOf(error: unknown): unknown {
  if (!(error instanceof GraphQLError)) return error;
  if (error.originalError) return causeOf(error.originalError);
  return error.message.startsWith('Argument "') ? badInput(error.message) : error;
}

export const cutShort = (message: string): string =>
  message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE).toWellFormed()}...` : message;
