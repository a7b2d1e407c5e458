import {
  getArgumentValues,
  getNamedType,
  isObjectType,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type OperationDefinitionNode,
} from 'graphql';
import type { Limits } from '../../engine/limits.js';
import { argumentChecker, type Arguments } from '../../resolvers/check-arguments.js';
import { schema } from '../../resolvers/schema.js';
import type { FieldTerms } from '../../resolvers/terms.js';
import { collectFields, hasVariable, type Fragments } from './selection.js';
import type { Variables } from './variables.js';

/** What an operation costs, and how many buckets it asks for, given its coerced variables. */
export type Price = Record<'cost' | 'buckets', (variables: Variables) => number>;

type Amount = number | ((variables: Variables) => number);

interface Priced {
  readonly name: string;
  /** The most times that aliases make any one thing within this field be answered. */
  readonly copies: number;
  readonly cost: Amount;
  readonly buckets: Amount;
}

const INTROSPECTION_COST: Record<string, number | undefined> = { __schema: 100, __type: 10 };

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

      const terms = (field?.extensions.terms ?? {}) as Partial<FieldTerms<Arguments>>;
      const amount = (term: (args: Arguments) => number, floor = 0) =>
        amountOf(term, floor, field!, nodes[0], limits);
      const own = terms.cost ? amount(terms.cost, least) : (INTROSPECTION_COST[name] ?? least);
      const inner = times(sum(children.map(({ cost }) => cost)), terms.rows ? amount(terms.rows) : 1);
      const buckets = terms.buckets ? times(amount(terms.buckets), copies) : 0;
      return { name, copies, cost: sum([times(own, copies), inner]), buckets };
    });
  }

  const roots = priceFields([operation], schema.getRootType(operation.operation)!, 1);
  const total = (measure: keyof Price) => {
    const amount = sum(roots.map((root) => root[measure]));
    return (variables: Variables) => valueOf(amount, variables);
  };
  return { cost: total('cost'), buckets: total('buckets') };
}

const checkers = new Map<object, ReturnType<typeof argumentChecker>>();

function amountOf(
  term: (args: Arguments) => number,
  least: number,
  field: GraphQLField<unknown, unknown>,
  node: FieldNode,
  limits: Limits,
): Amount {
  if (!checkers.has(field)) checkers.set(field, argumentChecker(field.args, { sizesOnly: true }));
  const check = checkers.get(field)!;
  const amount = (variables: Variables) => {
    try {
      return (
        Math.max(least, Math.ceil(term(check(getArgumentValues(field, node, variables), limits)))) || least
      );
    } catch {
      // The field will refuse these arguments itself, in its own words and before it does any work.
      return least;
    }
  };
  return node.arguments?.some(({ value }) => hasVariable(value)) ? amount : amount({});
}

const valueOf = (amount: Amount, variables: Variables) =>
  typeof amount === 'number' ? amount : amount(variables);

function sum(amounts: readonly Amount[]): Amount {
  const fixed = amounts.filter((amount) => typeof amount === 'number').reduce((a, b) => a + b, 0);
  const varying = amounts.filter((amount) => typeof amount === 'function');
  return varying.length === 0
    ? fixed
    : (variables) => varying.reduce((total, each) => total + each(variables), fixed);
}

function times(a: Amount, b: Amount): Amount {
  if (a === 0 || b === 1) return a;
  if (typeof a === 'number' && typeof b === 'number') return a * b;
  return (variables) => valueOf(a, variables) * valueOf(b, variables);
}
