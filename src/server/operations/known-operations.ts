import type { DocumentNode, OperationDefinitionNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../../engine/limits.js';
import { Operation } from './operation.js';

const MOST_BYTES = 32 * 2 ** 20;
/** Roughly what an operation's syntax tree and compiled code hold, for each character of its text. */
const BYTES_PER_CHARACTER = 150;
const LEAST_BYTES = 10_000;

/** The operations that Apollo has accepted lately, and each organisation's persisted queries. */
export class KnownOperations {
  private readonly byText = new LRUCache<string, Map<string | undefined, Operation>>({ maxSize: MOST_BYTES });
  private readonly persisted = new LRUCache<string, string>({
    maxSize: MOST_BYTES,
    sizeCalculation: (source) => 2 * source.length + 300,
  });

  constructor(private readonly limits: Limits) {}

  find(source: string, name: string | undefined): Operation | undefined {
    return this.byText.get(source)?.get(name);
  }

  learn(
    source: string,
    name: string | undefined,
    document: DocumentNode,
    definition: OperationDefinitionNode,
  ): Operation {
    const known = this.find(source, name);
    if (known) return known;
    const operation = new Operation(document, definition, this.limits);
    const byName = new Map(this.byText.get(source)).set(name, operation);
    this.byText.set(source, byName, {
      size: byName.size * (LEAST_BYTES + source.length * BYTES_PER_CHARACTER),
    });
    return operation;
  }

  /** A query's text can hold data, so a hash finds it only for the organisation that sent it. */
  persistedQuery(org: number, hash: string): string | undefined {
    return this.persisted.get(`${org} ${hash}`);
  }

  persist(org: number, hash: string, source: string): void {
    this.persisted.set(`${org} ${hash}`, source);
  }
}
