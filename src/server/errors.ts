import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { Refusal } from '../engine/refusal.js';

export const INTERNAL = 'INTERNAL_SERVER_ERROR';

/** The library's messages can quote a value of any length. */
const LONGEST_MESSAGE = 1000;

const STATUSES: Record<string, number | undefined> = {
  UNAUTHENTICATED: 401,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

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

export const causeOf = (error: unknown): unknown =>
  error instanceof GraphQLError && error.originalError ? causeOf(error.originalError) : error;

export const cutShort = (message: string): string =>
  message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE).toWellFormed()}...` : message;

/** The HTTP status and headers of a response with these errors, where their codes decide them. */
export function httpHeadOf(
  errors: readonly GraphQLFormattedError[],
): { status: number; headers: Record<string, string> } | undefined {
  for (const { extensions: { code, retryAfterSeconds = 1 } = {} } of errors) {
    const status = STATUSES[code as string];
    if (status === 401) return { status, headers: { 'www-authenticate': 'Bearer' } };
    if (status) return { status, headers: { 'retry-after': String(retryAfterSeconds as number) } };
  }
  return undefined;
}
