import { Kind, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql';

/** The names of the fields selected at any depth below the one being resolved, but not within one to `skip`. */
export function selectedFields({ fieldNodes, fragments }: GraphQLResolveInfo, skip?: string): Set<string> {
  const names = new Set<string>();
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
