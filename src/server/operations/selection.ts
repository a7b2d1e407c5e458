import {
  Kind,
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type SelectionSetNode,
  type ValueNode,
} from 'graphql';
import { addToList } from '../../engine/map-of-lists.js';

export type Fragments = ReadonlyMap<string, FragmentDefinitionNode>;

export const fragmentsOf = (document: DocumentNode): Fragments =>
  new Map(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [],
    ),
  );

/**
 * The fields that some selections ask of one object, by response name, with fragments spread. It takes no
 * notice of types or directives, and is safe on a document that has not been validated.
 */
export function collectFields(
  selections: readonly { readonly selectionSet?: SelectionSetNode }[],
  fragments: Fragments,
): { fields: Map<string, FieldNode[]>; spreads: string[] } {
  const fields = new Map<string, FieldNode[]>();
  const spreads: string[] = [];
  const entered = new Set<string>();
  const waiting = [...selections];
  for (const { selectionSet } of waiting) {
    for (const node of selectionSet?.selections ?? []) {
      if (node.kind === Kind.FIELD) {
        const name = (node.alias ?? node.name).value;
        addToList(fields, name, node);
      } else if (node.kind === Kind.INLINE_FRAGMENT) waiting.push(node);
      else {
        const name = node.name.value;
        spreads.push(name);
        if (!entered.has(name)) waiting.push(fragments.get(name) ?? {});
        entered.add(name);
      }
    }
  }
  return { fields, spreads };
}

export function hasVariable(node: ValueNode): boolean {
  if (node.kind === Kind.LIST) return node.values.some(hasVariable);
  if (node.kind === Kind.OBJECT) return node.fields.some(({ value }) => hasVariable(value));
  return node.kind === Kind.VARIABLE;
}
