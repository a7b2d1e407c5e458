import type { DocumentNode, OperationDefinitionNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../../engine/limits.js';
import { splitLiterals, Template, type Split } from './literals.js';
import { Operation } from './operation.js';

const MOST_BYTES = 32 * 2 ** 20;
/** Roughly what an operation's syntax tree and compiled code hold, for each character of its text. */
const BYTES_PER_CHARACTER = 150;
const LEAST_BYTES = 10_000;
const LONGEST_TEMPLATE = 20_000;

/** The operations that Apollo has accepted lately, and each organisation's persisted queries. */
export class KnownOperations {
  private readonly byText = new LRUCache<string, Map<string | undefined, Operation>>({ maxSize: MOST_BYTES });
  /** A shape gets its template when it is accepted for the second time, if it can have one. */
  private readonly byShape = new LRUCache<string, Template | 'seen' | 'unsuitable'>({
    maxSize: MOST_BYTES,
    sizeCalculation: (template, shape) =>
      template instanceof Template ? 4 * bytesOf(shape) : 2 * shape.length + 300,
  });
  private readonly persisted = new LRUCache<string, string>({
    maxSize: MOST_BYTES,
    sizeCalculation: (source) => 2 * source.length + 300,
  });

  constructor(private readonly limits: Limits) {}

  find(source: string, name: string | undefined): Operation | undefined {
    return this.byText.get(source)?.get(name);
  }

  /** The template for a query that differs only in its literals from some that were accepted. */
  findAlike(source: string, name: string | undefined): { template: Template; split: Split } | undefined {
    if (source.length > LONGEST_TEMPLATE) return undefined;
    const split = splitLiterals(source);
    const template = this.byShape.get(split.shape);
    if (!(template instanceof Template) || !template.fits(split)) return undefined;
    return name === undefined || name === template.operation.definition.name?.value
      ? { template, split }
      : undefined;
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
      size: byName.size * bytesOf(source),
    });
    if (source.length <= LONGEST_TEMPLATE) this.learnShape(splitLiterals(source));
    return operation;
  }

  /** A query's text can hold data, so a hash finds it only for the organisation that sent it. */
  persistedQuery(org: number, hash: string): string | undefined {
    return this.persisted.get(`${org} ${hash}`);
  }

  persist(org: number, hash: string, source: string): void {
    this.persisted.set(`${org} ${hash}`, source);
  }

  private learnShape(split: Split): void {
    if (split.literals.length === 0) return;
    const known = this.byShape.get(split.shape);
    if (known === undefined) this.byShape.set(split.shape, 'seen');
    else if (known === 'seen') this.byShape.set(split.shape, Template.of(split, this.limits) ?? 'unsuitable');
  }
}

const bytesOf = (source: string) => LEAST_BYTES + source.length * BYTES_PER_CHARACTER;
