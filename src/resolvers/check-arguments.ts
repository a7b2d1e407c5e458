import {
  getNullableType,
  isInputObjectType,
  isListType,
  type GraphQLArgument,
  type GraphQLInputType,
} from 'graphql';
import type { Limits } from '../engine/limits.js';
import { readId, readText } from '../engine/log/values.js';
import { badInput, located, overLimit } from '../engine/refusal.js';

export type Arguments = Record<string, unknown>;
type Check = (value: unknown, limits: Limits) => void;

/**
 * The rules that hold for the arguments of every field, worked out once from their types: null is the same
 * as left out, ids and text are well formed, and lists and pages are within the limit. Pricing, which
 * comes first, needs only the sizes.
 */
export function argumentChecker(
  declared: readonly GraphQLArgument[],
  { sizesOnly = false } = {},
): (args: Arguments, limits: Limits) => Arguments {
  const rules = declared.map(({ name, type, defaultValue }) => ({
    name,
    defaultValue,
    check: name === 'first' ? pageSizeCheck(defaultValue as number | undefined) : checkOf(type, sizesOnly),
  }));
  return (given, limits) => {
    const args: Arguments = {};
    for (const { name, defaultValue, check } of rules) {
      const value = (args[name] = given[name] ?? defaultValue);
      try {
        if (value !== undefined) check?.(value, limits);
      } catch (error) {
        throw located(error, name);
      }
    }
    return args;
  };
}

function checkOf(declared: GraphQLInputType, sizesOnly: boolean): Check | undefined {
  const type = getNullableType(declared);
  if (isListType(type)) {
    // Events have their own limit and their own checks.
    if (String(type.ofType) === 'EventInput!') return undefined;
    const checkEach = checkOf(type.ofType, sizesOnly);
    return (value, limits) => {
      const list = value as unknown[];
      if (list.length > limits.keys) throw overLimit(`it lists ${list.length} values`, limits.keys);
      if (checkEach) for (const each of list) if (each != null) checkEach(each, limits);
    };
  }
  if (isInputObjectType(type)) {
    const checks = Object.values(type.getFields()).map(
      (field) => [field.name, checkOf(field.type, sizesOnly)] as const,
    );
    return (value, limits) => {
      for (const [name, check] of checks) {
        const part = (value as Arguments)[name];
        try {
          if (part != null) check?.(part, limits);
        } catch (error) {
          throw located(error, name);
        }
      }
    };
  }
  if (sizesOnly) return undefined;
  return type.name === 'ID' ? readId : type.name === 'String' ? readText : undefined;
}

/** A field's own default is always allowed, however low the limit. */
function pageSizeCheck(standard = 0): Check {
  return (value, limits) => {
    const first = value as number;
    const most = Math.max(limits.keys, standard);
    if (first < 0) throw badInput(`${first} is negative; give 0 to ${most}.`);
    if (first > most) throw overLimit(`it asks for ${first} rows`, most);
  };
}
