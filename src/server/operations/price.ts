import {
  getArgumentValues,
  getNamedType,
  isObjectType,
  Kind,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type OperationDefinitionNode,
  type ValueNode,
} from 'graphql';
import type { Limits } from '../../engine/limits.js';
import { argumentChecker, type Arguments } from '../../resolvers/check-arguments.js';
import { schema } from '../../resolvers/schema.js';
import type { FieldTerms } from '../../resolvers/terms.js';
import { collectFields, type Fragments } from './selection.js';

export type Variables = Readonly<Record<string, unknown>>;
type Amount = number | ((variables: Variables) => number);

/** An operation's cost: a number, plus a function of its coerced variables if they matter. */
export interface Price {
  readonly fixed: number;
  readonly varying?: (variables: Variables) => number;
}

const INTROSPECTION_COST: Record<string, number | undefined> = { __schema: 100, __type: 10 };

interface Priced {
  readonly name: string;
  /** The most times that aliases make any one thing within this field be answered. */
  readonly copies: number;
  /** Amounts whose sum is the field's price. */
  readonly parts: Amount[];
}

/**
 * Works out an operation's price from the `@Terms` of its fields, once. A root field costs at least 1. A
 * field is paid for again for each copy that aliases ask for within it, and `@skip` saves nothing.
 */
export function priceOf(operation: OperationDefinitionNode, fragments: Fragments, limits: Limits): Price {
  function priceFields(
    parents: readonly (FieldNode | OperationDefinitionNode)[],
    type?: GraphQLNamedType,
    least = 0,
  ): Priced[] {
    return [...collectFields(parents, fragments).fields.values()].map((nodes) => {
      const name = nodes[0].name.value;
      const field = isObjectType(type) ? type.getFields()[name] : undefined;
      const children = nodes[0].selectionSet ? priceFields(nodes, field && getNamedType(field.type)) : [];
      const copiesOf = new Map<string, number>();
      for (const child of children) copiesOf.set(child.name, (copiesOf.get(child.name) ?? 0) + child.copies);
      const copies = Math.max(1, ...copiesOf.values());

      const terms = field?.extensions.terms as FieldTerms<Arguments> | undefined;
      const own = terms?.cost
        ? amountOf(terms.cost, field!, nodes[0], limits)
        : (INTROSPECTION_COST[name] ?? 0);
      const inner = children.flatMap(({ parts }) => parts);
      const rows = terms?.rows && inner.length > 0 ? amountOf(terms.rows, field!, nodes[0], limits) : 1;
      const parts = [times(atLeast(own, least), copies), ...inner.map((part) => times(part, rows))];
      return { name, copies, parts: parts.filter((part) => part !== 0) };
    });
  }

  const parts = priceFields([operation], schema.getRootType(operation.operation)!, 1).flatMap(
    (root) => root.parts,
  );
  const fixed = parts.reduce((sum: number, part) => sum + (typeof part === 'number' ? part : 0), 0);
  const functions = parts.filter((part) => typeof part === 'function');
  if (functions.length === 0) return { fixed };
  return { fixed, varying: (variables) => functions.reduce((sum, part) => sum + part(variables), 0) };
}

const checkers = new Map<object, ReturnType<typeof argumentChecker>>();

function amountOf(
  term: (args: Arguments) => number,
  field: GraphQLField<unknown, unknown>,
  node: FieldNode,
  limits: Limits,
): Amount {
  if (!checkers.has(field)) checkers.set(field, argumentChecker(field.args));
  const check = checkers.get(field)!;
  const amount = (variables: Variables) => {
    try {
      return Math.max(0, Math.ceil(term(check(getArgumentValues(field, node, variables), limits)))) || 0;
    } catch {
      // The field will refuse these arguments itself, in its own words and before it does any work.
      return 0;
    }
  };
  return node.arguments?.some(({ value }) => hasVariable(value)) ? amount : amount({});
}

export function hasVariable(node: ValueNode): boolean {
  if (node.kind === Kind.LIST) return node.values.some(hasVariable);
  if (node.kind === Kind.OBJECT) return node.fields.some(({ value }) => hasVariable(value));
  return node.kind === Kind.VARIABLE;
}

const valueOf = (amount: Amount, variables: Variables) =>
  typeof amount === 'number' ? amount : amount(variables);

function times(a: Amount, b: Amount): Amount {
  if (typeof a === 'number' && typeof b === 'number') return a * b;
  return b === 1 ? a : (variables) => valueOf(a, variables) * valueOf(b, variables);
}

const atLeast = (amount: Amount, least: number): Amount =>
  typeof amount === 'number' ? Math.max(least, amount) : (variables) => Math.max(least, amount(variables));
