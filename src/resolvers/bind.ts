import { isObjectType, type GraphQLField, type GraphQLFieldResolver, type GraphQLSchema } from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import type { Mark } from '../engine/log/event.js';
import { grants } from '../engine/log/scopes.js';
import { Refusal } from '../engine/refusal.js';
import { argumentChecker, type Arguments } from './check-arguments.js';
import type { Context } from './context.js';
import type { FieldTerms } from './terms.js';

type Field = GraphQLField<unknown, Context, Arguments>;
type Resolve = GraphQLFieldResolver<unknown, Context, Arguments>;
type Declared = ReturnType<typeof getMetadataStorage>['queries' | 'fieldResolvers'][number];

/** type-graphql has no way to declare these. */
const ROOT_DESCRIPTIONS: Record<string, string> = {
  Query: 'Questions about the log. All the fields of one request see the same mark and the same clock.',
  Mutation: 'Changes, made in the order written.',
  Subscription: 'Streams, over a WebSocket with the graphql-ws protocol.',
};

/**
 * Connects each field straight to its resolver method, behind its terms and the argument checks.
 *
 * type-graphql declares the schema, but its own wrappers copy the arguments into class instances and add
 * promises, at several times the cost of a cached answer. So methods take only `@Root`, `@Args`, `@Ctx` and
 * `@Info`, and get plain objects. A field with no method reads its source's property, which the compiled
 * path inlines. A subscription's method returns the stream of its values.
 */
export function bindResolvers(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields())) field.resolve = undefined;
  }

  const { queries, mutations, subscriptions, fieldResolvers, resolverClasses, objectTypes } =
    getMetadataStorage();
  const fieldOf = (type: string | undefined, { schemaName }: Declared): Field | undefined => {
    const found = type === undefined ? undefined : schema.getType(type);
    return isObjectType(found) ? found.getFields()[schemaName] : undefined;
  };
  for (const [type, declarations] of Object.entries({
    Query: queries,
    Mutation: mutations,
    Subscription: subscriptions,
  })) {
    schema.getType(type)!.description = ROOT_DESCRIPTIONS[type];
    for (const declared of declarations) {
      const field = fieldOf(type, declared);
      if (!field) continue;
      if (!field.extensions.terms) throw new Error(`${type}.${field.name} has no @Terms.`);
      const resolve = resolverOf(field, declared);
      field.resolve = type === 'Mutation' ? inTurn(resolve, field) : resolve;
      if (type === 'Subscription') [field.subscribe, field.resolve] = [field.resolve, (value) => value];
    }
  }
  for (const declared of fieldResolvers) {
    const owner = resolverClasses.find(({ target }) => target === declared.target)?.getObjectType();
    const field = fieldOf(objectTypes.find(({ target }) => target === owner)?.name, declared);
    if (field) field.resolve = resolverOf(field, declared);
  }
}

/** Each field of a mutation sees what those before it recorded, and so does the response's mark. */
function inTurn(resolve: Resolve, field: Field): Resolve {
  if (String(field.type) === 'Receipt!') {
    return (root, args, context, info) =>
      (resolve(root, args, context, info) as Promise<{ mark: Mark }>).then((receipt) => {
        context.written = receipt.mark;
        return receipt;
      });
  }
  return async (root, args, context, info) => {
    if (context.written) context.view = await context.ledger.pin();
    return resolve(root, args, context, info);
  };
}

function resolverOf(field: Field, { target, methodName }: Declared): Resolve {
  const instance = new (target as new () => Record<string, (...parameters: unknown[]) => unknown>)();
  const method = instance[methodName].bind(instance);
  const order = getMetadataStorage()
    .params.filter((param) => param.target === target && param.methodName === methodName)
    .sort((a, b) => a.index - b.index)
    .map(({ kind }) => ['root', 'args', 'context', 'info'].indexOf(kind));
  if (order.includes(-1))
    throw new Error(`${target.name}.${methodName} may take only @Root, @Args, @Ctx and @Info.`);

  const [first = 0, second = 0, third = 0, fourth = 0] = order;
  const scopes = (field.extensions.terms as FieldTerms<Arguments> | undefined)?.scopes ?? [];
  const checkArguments = field.args.length > 0 ? argumentChecker(field.args) : undefined;
  return (root, given, context, info) => {
    const args = checkArguments?.(given, context.limits) ?? given;
    for (const scope of typeof scopes === 'function' ? scopes(args) : scopes) {
      if (grants(context.caller.scopes, scope)) continue;
      throw new Refusal('FORBIDDEN', `${field.name} needs an API key with the scope ${scope}.`, { scope });
    }
    const parameters = [root, args, context, info];
    return method(parameters[first], parameters[second], parameters[third], parameters[fourth]);
  };
}
