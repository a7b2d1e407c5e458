import {
  execute,
  getNullableType,
  isNonNullType,
  isScalarType,
  Kind,
  TypeInfo,
  visit,
  visitWithTypeInfo,
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  type FieldNode,
  type OperationDefinitionNode,
  type ValueNode,
  type VariableNode,
} from 'graphql';
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit';
import { detached } from '../../engine/detached.js';
import type { Limits } from '../../engine/limits.js';
import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { Refusal } from '../../engine/refusal.js';
import type { Context } from '../../resolvers/context.js';
import { schema } from '../../resolvers/schema.js';
import { priceOf, type Price } from './price.js';
import { collectFields, fragmentsOf, hasVariable } from './selection.js';
import { variableReader, withCoercedVariables, type Variables } from './variables.js';

/** An operation that Apollo has validated. It is interpreted the first time that it runs, and then compiled. */
export class Operation {
  readonly type: 'query' | 'mutation' | 'subscription';
  readonly price: Price;
  /** The root fields that it asks for, each once. */
  readonly fields: readonly string[];
  /** Coerces variables, or throws bad input. Everything else here takes coerced ones. */
  readonly readVariables: (given?: Variables) => Variables;
  private readonly executable: DocumentNode;
  private hasRun = false;
  /** Null when it cannot be compiled. */
  private compiled?: CompiledQuery | null;

  constructor(
    readonly document: DocumentNode,
    readonly definition: OperationDefinitionNode,
    limits: Limits,
  ) {
    visit(document, { StringValue: detachValue, IntValue: detachValue });
    const fragments = fragmentsOf(document);
    const roots = [...collectFields([definition], fragments).fields.values()];
    this.type = definition.operation;
    this.readVariables = variableReader(document, definition);
    this.executable = withCoercedVariables(document, definition);
    this.price = priceOf(definition, fragments, limits);
    this.fields = [...new Set(roots.map(([node]) => node.name.value))];
  }

  /** `source` is the value that a subscription's stream gave. */
  execute(context: Context, variables: Variables, source?: unknown): MaybeAsync<ExecutionResult> {
    if (this.compiled === undefined && this.hasRun) this.compiled = this.compile();
    this.hasRun = true;
    if (!this.compiled) return execute(this.argumentsFor(context, variables, source));

    return after(this.compiled.query(source, context, variables), (result) => {
      const { errors } = result;
      if (!errors || this.type === 'mutation') return result;
      if (errors.length === 1 && errors[0].originalError instanceof Refusal) return result;
      // graphql-jit orders several errors in its own way, and drops the cause of a scalar's. Reading is repeatable.
      return execute(this.argumentsFor(context, variables, source));
    });
  }

  argumentsFor(contextValue: Context, variableValues: Variables, rootValue?: unknown): ExecutionArgs {
    return { schema, document: this.executable, contextValue, variableValues, rootValue };
  }

  private compile(): CompiledQuery | null {
    if (!suitsCompiler(this)) return null;
    const compiled = compileQuery(schema, this.executable);
    return isCompiledQuery(compiled) ? compiled : null;
  }
}

/** A literal can outlive its query, as a cached key or a field of an event. */
function detachValue(node: { value: string }): void {
  node.value = detached(node.value);
}

/**
 * graphql-jit drops a variable inside a JSON literal, and writes response names as the keys of object
 * literals, where `__proto__` is special. It also has its own ways with a variable that is null or missing
 * where a value is needed. Introspection is too rare to be worth compiling.
 */
function suitsCompiler({ document, definition }: Operation): boolean {
  const types = new TypeInfo(schema);
  let suits = true;
  const checkValue = (node: ValueNode) => {
    const type = node.kind === Kind.LIST ? types.getParentInputType() : types.getInputType();
    if (isScalarType(getNullableType(type)) && hasVariable(node)) suits = false;
  };
  const optional = (definition.variableDefinitions ?? []).filter(
    ({ type }) => type.kind !== Kind.NON_NULL_TYPE,
  );
  const checkVariable = (node: VariableNode, key: unknown, parent: unknown) => {
    if (!optional.some(({ variable }) => variable !== node && variable.name.value === node.name.value))
      return;
    const hasDefault =
      (parent as { kind?: Kind }).kind === Kind.OBJECT_FIELD && types.getDefaultValue() !== undefined;
    if (typeof key === 'number' || hasDefault || isNonNullType(types.getInputType())) suits = false;
  };
  const checkField = ({ alias, name }: FieldNode) => {
    if ([alias, name].some((each) => each?.value.startsWith('__') && each.value !== '__typename'))
      suits = false;
  };
  visit(
    document,
    visitWithTypeInfo(types, {
      ObjectValue: checkValue,
      ListValue: checkValue,
      Field: checkField,
      Variable: checkVariable,
    }),
  );
  return suits;
}
