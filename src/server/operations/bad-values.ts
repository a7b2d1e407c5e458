import {
  coerceInputValue,
  GraphQLError,
  isNonNullType,
  isValueNode,
  Kind,
  typeFromAST,
  visit,
  type ASTNode,
  type DocumentNode,
  type GraphQLInputType,
} from 'graphql';
import { badInput, Refusal } from '../../engine/refusal.js';
import { schema } from '../../resolvers/schema.js';
import { causeOf } from '../errors.js';
import type { Operation } from './operation.js';
import type { Variables } from './price.js';

type Path = readonly (string | number)[];

/** A validation error about a value written in the query, as bad input that names its argument. */
export function explainLiteral(document: DocumentNode, error: GraphQLError): GraphQLError | undefined {
  const [node, ...others] = error.nodes ?? [];
  if (!node || others.length > 0 || node.kind === Kind.VARIABLE) return undefined;
  const path =
    (isValueNode(node) || node.kind === Kind.OBJECT_FIELD) && pathTo(document, (each) => each === node);
  return path ? explained(path, error, node) : undefined;
}

/** The first fault in an operation's variables, as bad input that names the argument which they fill. */
export function explainVariables(
  { document, definition }: Operation,
  variables: Variables = {},
): GraphQLError | undefined {
  for (const node of definition.variableDefinitions ?? []) {
    const name = node.variable.name.value;
    const type = typeFromAST(schema, node.type) as GraphQLInputType;
    const fail = (within: Path, error: GraphQLError): never => {
      const used = pathTo(document, (each) => each.kind === Kind.VARIABLE && each.name.value === name);
      throw explained([...(used ?? [`$${name}`]), ...within], error, node);
    };
    try {
      if (Object.hasOwn(variables, name)) {
        coerceInputValue(variables[name], type, (within, _, error) => fail(within, error));
      } else if (isNonNullType(type) && !node.defaultValue) {
        fail([], new GraphQLError(`the variable $${name} is missing; give a value of type ${String(type)}.`));
      }
    } catch (error) {
      return error instanceof GraphQLError
        ? error
        : explained([`$${name}`], new GraphQLError('it is nested too deeply.'), node);
    }
  }
  return undefined;
}

function explained(path: Path, error: GraphQLError, node: ASTNode): GraphQLError {
  const cause = causeOf(error);
  const place = path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join('');
  const [argument, index, , field] = path;
  const event =
    argument === 'events' && typeof index === 'number' ? { index, field: field ?? path[2] } : undefined;
  const refusal = badInput(`${place}: ${(cause instanceof Refusal ? cause : error).message}`, event);
  return new GraphQLError(refusal.message, { nodes: node, originalError: refusal });
}

/** From an argument down to the first node within one that is wanted, such as `events[2].stockMove.at`. */
function pathTo(document: DocumentNode, wanted: (node: ASTNode) => boolean): Path | undefined {
  const path: (string | number)[] = [];
  let found: Path | undefined;
  const stepOf = (node: ASTNode, key?: string | number) => {
    if (node.kind === Kind.ARGUMENT || (path.length > 0 && node.kind === Kind.OBJECT_FIELD))
      return node.name.value;
    return path.length > 0 && typeof key === 'number' ? key : undefined;
  };
  visit(document, {
    enter(node, key) {
      const step = stepOf(node, key);
      if (step !== undefined) path.push(step);
      if (path.length > 0 && wanted(node)) found ??= [...path];
    },
    leave(node, key) {
      if (stepOf(node, key) !== undefined) path.pop();
    },
  });
  return found;
}
