import { isUtf8 } from 'node:buffer';
import { badInput } from '../../engine/refusal.js';
import type { Variables } from '../operations/variables.js';

/** A request's parameters as they arrived, not yet checked. */
export interface Parameters {
  readonly query?: unknown;
  readonly operationName?: unknown;
  readonly variables?: unknown;
  readonly extensions?: { persistedQuery?: { version?: unknown; sha256Hash?: unknown } } | null;
}

interface Usual extends Parameters {
  readonly operationName?: string | null;
  readonly variables?: Variables | null;
}

/** Whether Apollo would find nothing to object to, and no query to persist. */
export function isUsual(parameters: Parameters): parameters is Usual {
  const { query, operationName, variables, extensions } = parameters;
  return (
    (operationName == null || typeof operationName === 'string') &&
    isObjectOrNothing(variables) &&
    isObjectOrNothing(extensions) &&
    !(extensions?.persistedQuery && query != null)
  );
}

export function persistedHash({ extensions }: Parameters): string | undefined {
  const { version, sha256Hash } = extensions?.persistedQuery ?? {};
  return version === 1 && typeof sha256Hash === 'string' ? sha256Hash : undefined;
}

export function fromBody(body: Buffer): Parameters {
  if (!isUtf8(body)) throw badInput('The body is not UTF-8.');
  const parameters = readJson(body.toString(), 'The body');
  if (parameters !== null && isObjectOrNothing(parameters)) return parameters as Parameters;
  throw badInput('The body is not a JSON object; send one operation in each request.');
}

export function fromSearch(search: unknown): Parameters {
  const { query, operationName, variables, extensions } = search as Record<string, string | undefined>;
  return {
    query,
    operationName,
    variables: variables && readJson(variables, 'variables'),
    extensions: (extensions && readJson(extensions, 'extensions')) as Parameters['extensions'],
  };
}

function readJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`${what} is not JSON: ${(error as Error).message}.`);
  }
}

const isObjectOrNothing = (value: unknown) =>
  value == null || (typeof value === 'object' && !Array.isArray(value));
