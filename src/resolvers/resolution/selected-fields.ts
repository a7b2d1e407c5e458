import { Kind, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql';

const known = new WeakMap<GraphQLResolveInfo['fieldNodes'], ReadonlySet<string>>();

/** The names of the fields selected at any depth below the one being resolved, but not within one to `skip`. */
export function selectedFields(
  { fieldNodes, fragments }: GraphQLResolveInfo,
  skip?: string,
): ReadonlySet<string> {
  // A compiled operation passes the same nodes on every run.
  if (skip === undefined && known.has(fieldNodes)) return known.get(fieldNodes)!;
  const names = new Set<string>();
  if (skip === undefined) known.set(fieldNodes, names);
  const sets = new Set<SelectionSetNode | undefined>(fieldNodes.map(({ selectionSet }) => selectionSet));
  for (const set of sets) {
    for (const node of set?.selections ?? []) {
      if (node.kind === Kind.FIELD && node.name.value === skip) continue;
      if (node.kind === Kind.FIELD) names.add(node.name.value);
      sets.add((node.kind === Kind.FRAGMENT_SPREAD ? fragments[node.name.value] : node).selectionSet);
    }
  }
  return names;
}
