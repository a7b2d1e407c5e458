import {
  isInputObjectType,
  isListType,
  isNonNullType,
  Kind,
  parseType,
  typeFromAST,
  valueFromAST,
  type DocumentNode,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type OperationDefinitionNode,
} from 'graphql';
import { badInput, shown } from '../../engine/refusal.js';
import { schema } from '../../resolvers/schema.js';
import { JsonScalar } from '../../schema/scalars.js';
import { explainVariable } from './bad-values.js';

export type Variables = Readonly<Record<string, unknown>>;
type Coerce = (value: unknown) => unknown;

const DEEPEST_JSON = 32;

/** The way from a variable down to its first fault, filled in as the fault travels up. */
class Fault extends Error {
  readonly path: (string | number)[] = [];
}

/**
 * Coerces an operation's variables as GraphQL prescribes, and throws the first fault as bad input.
 *
 * Neither executor's own coercion will do. The price needs the values before execution, and coercing 5,000
 * events twice is slow. graphql-js takes many times as long, and graphql-jit writes out an error for every
 * fault, which a request full of them turns into minutes and gigabytes.
 */
export function variableReader(
  document: DocumentNode,
  definition: OperationDefinitionNode,
): (given?: Variables) => Variables {
  const declared = (definition.variableDefinitions ?? []).map((node) => {
    const type = typeFromAST(schema, node.type) as GraphQLInputType;
    const standard = valueFromAST(node.defaultValue, type);
    return { node, name: node.variable.name.value, type, standard, coerce: coercerOf(type) };
  });
  return (given = {}) => {
    const values: Record<string, unknown> = {};
    for (const { node, name, type, standard, coerce } of declared) {
      try {
        const value = Object.hasOwn(given, name) ? coerce(given[name]) : standard;
        if (value === undefined && isNonNullType(type)) {
          throw badInput(`the variable $${name} is missing; give a value of type ${String(type)}.`);
        }
        if (name === '__proto__' && value !== undefined)
          Object.defineProperty(values, name, { value, enumerable: true });
        else if (value !== undefined) values[name] = value;
      } catch (error) {
        const fault = faultAt(error);
        throw explainVariable(document, node, fault.path, fault.message);
      }
    }
    return values;
  };
}

/** The document for an executor that is given coerced variables: they are typed JSON, so it leaves them alone. */
export function withCoercedVariables(
  document: DocumentNode,
  definition: OperationDefinitionNode,
): DocumentNode {
  const variableDefinitions = definition.variableDefinitions?.map((node) => {
    // `@skip` and `@include` insist on a Boolean, which is the same however often it is coerced.
    const isBoolean = /^Boolean!?$/.test(String(typeFromAST(schema, node.type)));
    return isBoolean ? node : { ...node, type: parseType(JsonScalar.name), defaultValue: undefined };
  });
  const fragments = document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  return { ...document, definitions: [{ ...definition, variableDefinitions }, ...fragments] };
}

function coercerOf(declared: GraphQLInputType): Coerce {
  const type = isNonNullType(declared) ? declared.ofType : declared;
  let coerce: Coerce;
  if (isListType(type)) coerce = listCoercer(coercerOf(type.ofType));
  else if (isInputObjectType(type)) coerce = objectCoercer(type);
  else coerce = type === JsonScalar ? shallowJson : (value): unknown => type.parseValue(value);
  return (value) => {
    if (value != null) return coerce(value);
    if (type === declared) return null;
    throw badInput(`it is null; give a value of type ${String(declared)}.`);
  };
}

function listCoercer(coerce: Coerce): Coerce {
  return (value) => {
    if (!Array.isArray(value)) return [coerce(value)];
    const list: unknown[] = [];
    try {
      for (const each of value) list.push(coerce(each));
    } catch (error) {
      throw faultAt(error, list.length);
    }
    return list;
  };
}

const objectCoercers = new Map<GraphQLInputObjectType, Coerce>();

function objectCoercer(type: GraphQLInputObjectType): Coerce {
  const known = objectCoercers.get(type);
  if (known) return known;
  const fields = Object.values(type.getFields());
  const needed = fields.filter((field) => isNonNullType(field.type) || field.defaultValue !== undefined);
  const coercers = new Map<string, Coerce>();
  const coerceObject: Coerce = (value) => {
    if (typeof value !== 'object' || Array.isArray(value))
      throw badInput(`${shown(value)} is not an object of type ${type.name}.`);
    const object: Record<string, unknown> = {};
    let name = '';
    try {
      for (name in value) {
        const coerce = coercers.get(name);
        if (!coerce)
          throw badInput(`${type.name} has no such field; it has ${[...coercers.keys()].join(', ')}.`);
        object[name] = coerce((value as Variables)[name]);
      }
      for (const field of needed) {
        if (object[(name = field.name)] !== undefined) continue;
        if (field.defaultValue === undefined)
          throw badInput(`it is missing; give a value of type ${String(field.type)}.`);
        object[name] = field.defaultValue;
      }
    } catch (error) {
      throw faultAt(error, name.slice(0, 80));
    }
    return object;
  };
  objectCoercers.set(type, coerceObject);
  for (const field of fields) coercers.set(field.name, coercerOf(field.type));
  return coerceObject;
}

/** Whatever reads a JSON value recurses into it. */
function shallowJson(value: unknown): unknown {
  const check = (part: unknown, depth: number): void => {
    if (typeof part !== 'object' || part === null) return;
    if (depth > DEEPEST_JSON) throw badInput(`it is nested more than ${DEEPEST_JSON} levels deep.`);
    for (const each of Array.isArray(part) ? part : Object.values(part)) check(each, depth + 1);
  };
  check(value, 1);
  return value;
}

function faultAt(error: unknown, step?: string | number): Fault {
  const message = error instanceof RangeError ? 'it is nested too deeply.' : (error as Error).message;
  const fault = error instanceof Fault ? error : new Fault(message);
  if (step !== undefined) fault.path.unshift(step);
  return fault;
}
