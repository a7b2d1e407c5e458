import {
  GraphQLError,
  isValueNode,
  Kind,
  visit,
  type ASTNode,
  type DocumentNode,
  type VariableDefinitionNode,
} from 'graphql';
import { badInput } from '../../engine/refusal.js';

type Path = readonly (string | number)[];

/** A validation error about a value written in the query, as bad input that names its argument. */
export function explainLiteral(document: DocumentNode, error: GraphQLError): GraphQLError | undefined {
  const [node, ...others] = error.nodes ?? [];
  if (!node || others.length > 0 || node.kind === Kind.VARIABLE) return undefined;
  const path =
    (isValueNode(node) || node.kind === Kind.OBJECT_FIELD) && pathTo(document, (each) => each === node);
  return path ? explained(path, error.message, node) : undefined;
}

/** A fault somewhere within a variable, as bad input that names the argument which the variable fills. */
export function explainVariable(
  document: DocumentNode,
  node: VariableDefinitionNode,
  within: Path,
  problem: string,
): GraphQLError {
  const name = node.variable.name.value;
  const used = pathTo(document, (each) => each.kind === Kind.VARIABLE && each.name.value === name);
  return explained([...(used ?? [`$${name}`]), ...within], problem, node);
}

function explained(path: Path, problem: string, node: ASTNode): GraphQLError {
  const place = path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join('');
  const [argument, index, , field] = path;
  const event =
    argument === 'events' && typeof index === 'number' ? { index, field: field ?? path[2] } : undefined;
  const refusal = badInput(`${place}: ${problem}`, event);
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
