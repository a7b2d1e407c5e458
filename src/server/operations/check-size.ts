import {
  GraphQLError,
  Kind,
  parse,
  TokenKind,
  type DocumentNode,
  type FieldNode,
  type SelectionSetNode,
} from 'graphql';
import type { Limits } from '../../engine/limits.js';
import { overLimit } from '../../engine/refusal.js';
import { collectFields, fragmentsOf } from './selection.js';

/** Validation compares every two fields that share a name. This many comparisons are allowed for each token. */
const COMPARISONS_PER_TOKEN = 5;
/** Values and inline fragments nest too, and may go this much deeper than fields. */
const SPARE_BRACKETS = 12;

/**
 * Refuses a query past the limits before it is validated, which can take time out of all proportion to its
 * length. Fields are counted with fragments spread. A syntax error is left for Apollo to report.
 */
export function checkSize(source: string, limits: Limits): void {
  let document: DocumentNode;
  try {
    document = parse(source, { maxTokens: limits.tokens });
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw tooDeep(limits);
    if (error.message.endsWith('Parsing aborted.'))
      throw overLimit('The query has too many tokens', limits.tokens);
    return;
  }

  if (bracketDepth(document) > limits.depth + SPARE_BRACKETS) throw tooDeep(limits);

  const fragments = fragmentsOf(document);
  const reached = new Set<string>();
  const mostComparisons = limits.tokens * COMPARISONS_PER_TOKEN;
  let [size, aliases, comparisons] = [0, 0, 0];

  function walk(parents: readonly { selectionSet?: SelectionSetNode }[], depth: number): void {
    const { fields, spreads } = collectFields(parents, fragments);
    if (fields.size > 0 && depth > limits.depth) throw tooDeep(limits);
    for (const name of spreads) reached.add(name);
    size += spreads.length;
    comparisons += (spreads.length * (spreads.length - 1)) / 2;
    for (const nodes of fields.values()) {
      size += nodes.length;
      if (nodes.some(({ alias }) => alias)) aliases += 1;
      if (nodes.length > 1)
        comparisons += (nodes.length - 1) * nodes.reduce((sum, node) => sum + bulk(node), 0);
    }
    if (aliases > limits.aliases) throw overLimit('The query has too many aliases', limits.aliases);
    if (size > limits.tokens)
      throw overLimit('The query has too many tokens once its fragments are spread', limits.tokens);
    if (comparisons > mostComparisons) {
      throw overLimit(
        'The query repeats its fields so often that too many pairs must be compared',
        mostComparisons,
      );
    }
    for (const nodes of fields.values()) if (nodes.some((node) => node.selectionSet)) walk(nodes, depth + 1);
  }

  for (const node of document.definitions) if (node.kind === Kind.OPERATION_DEFINITION) walk([node], 1);
  for (const node of document.definitions) {
    if (node.kind !== Kind.FRAGMENT_DEFINITION) continue;
    if (!reached.has(node.name.value) || fragments.get(node.name.value) !== node) walk([node], 1);
  }
}

function bracketDepth({ loc }: DocumentNode): number {
  let [depth, deepest] = [0, 0];
  for (let token = loc!.startToken.next; token; token = token.next) {
    if (token.kind === TokenKind.BRACE_L || token.kind === TokenKind.BRACKET_L)
      deepest = Math.max(deepest, ++depth);
    else if (token.kind === TokenKind.BRACE_R || token.kind === TokenKind.BRACKET_R) depth -= 1;
  }
  return deepest;
}

/** Arguments are compared too, so a field weighs more as they get longer. */
function bulk({ arguments: given = [] }: FieldNode): number {
  return given.reduce((sum, { loc }) => sum + (loc!.end - loc!.start) / 10, 0.5);
}

const tooDeep = (limits: Limits) => overLimit('The query is nested too deeply', limits.depth);
