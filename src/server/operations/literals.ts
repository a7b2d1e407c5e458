import {
  getNullableType,
  isScalarType,
  Kind,
  parse,
  parseType,
  TypeInfo,
  validate,
  visit,
  visitWithTypeInfo,
  type DocumentNode,
  type SourceLocation,
  type ValueNode,
  type VariableDefinitionNode,
} from 'graphql';
import { detached } from '../../engine/detached.js';
import type { Limits } from '../../engine/limits.js';
import { schema } from '../../resolvers/schema.js';
import type { Answer } from '../gateway.js';
import { Operation } from './operation.js';
import type { Variables } from './variables.js';

/** A string with no escape, or a number that JavaScript reads exactly as GraphQL does. */
const LITERAL =
  /"[^"\\\n\r\ud800-\udfff]*"|(?<![\w.+-])(?:-?(?:0|[1-9]\d*)\.\d+|0|-?[1-9]\d{0,14})(?![\w.])/g;

/** A query's text with each literal replaced by the blank of its kind, and the literals. */
export interface Split {
  readonly shape: string;
  readonly literals: readonly string[];
}

export function splitLiterals(source: string): Split {
  const literals: string[] = [];
  const shape = source.replace(LITERAL, (literal) => (literals.push(literal), blankOf(literal)));
  return { shape, literals };
}

/**
 * One operation for all the queries that differ only in their literals, which it takes as variables.
 *
 * The pattern above is no lexer, so a template is made only once the parser agrees that each blank in the
 * shape is a whole literal. Filling a blank with another of its kind then cannot change how the text is read.
 * A literal's kind was valid in the query that Apollo accepted, and its value is checked as a variable's is.
 */
export class Template {
  private readonly names: string[];

  private constructor(
    readonly operation: Operation,
    private readonly blanks: readonly SourceLocation[],
  ) {
    this.names = blanks.map((_, index) => nameOf(index));
  }

  static of({ shape, literals }: Split, limits: Limits): Template | undefined {
    if (shape.includes('"""') || shape.includes('\\')) return undefined;
    const offsets = [...shape.matchAll(LITERAL)].map(({ index }) => index);
    const document = offsets.length === literals.length ? parsed(shape) : undefined;
    const lifted = document && lift(document, offsets);
    if (!lifted || validate(schema, lifted.document).length > 0) return undefined;
    return new Template(new Operation(lifted.document, lifted.definition, limits), lifted.blanks);
  }

  fits({ literals }: Split): boolean {
    return literals.length === this.names.length;
  }

  variables({ literals }: Split, given: Variables | undefined): Variables {
    const variables: Record<string, unknown> = { ...given };
    for (const [index, literal] of literals.entries()) {
      variables[this.names[index]] = literal[0] === '"' ? detached(literal.slice(1, -1)) : Number(literal);
    }
    return variables;
  }

  /** Moves the places in an answer's errors from the shape to the query that was sent. */
  relocate(answer: Answer, { literals }: Split): Answer {
    if (!answer.errors) return answer;
    const move = ({ line, column }: SourceLocation) => {
      const before = literals.filter(
        (_, at) => this.blanks[at].line === line && this.blanks[at].column < column,
      );
      return { line, column: before.reduce((sum, each) => sum + each.length - blankOf(each).length, column) };
    };
    return {
      ...answer,
      errors: answer.errors.map((error) => ({ ...error, locations: error.locations?.map(move) })),
    };
  }
}

function parsed(shape: string): DocumentNode | undefined {
  try {
    return parse(shape);
  } catch {
    return undefined;
  }
}

/** Makes a variable of the literal at each offset. Fails unless each is the whole value of a typed input. */
function lift(shape: DocumentNode, offsets: readonly number[]) {
  const indexAt = new Map(offsets.map((offset, index) => [offset, index]));
  const types = new TypeInfo(schema);
  const declared: VariableDefinitionNode[] = [];
  const blanks: SourceLocation[] = [];
  const toVariable = ({ loc }: ValueNode) => {
    const index = indexAt.get(loc!.start);
    const type = getNullableType(types.getInputType());
    if (index === undefined || !type) return undefined;
    const variable = { kind: Kind.VARIABLE, name: { kind: Kind.NAME, value: nameOf(index) }, loc } as const;
    declared.push({ kind: Kind.VARIABLE_DEFINITION, variable, type: parseType(`${String(type)}!`) });
    blanks[index] = { line: loc!.startToken.line, column: loc!.startToken.column };
    return variable;
  };
  let isPlain = true;
  const { definitions } = visit(
    shape,
    visitWithTypeInfo(types, {
      // A variable cannot stand in a default.
      VariableDefinition: ({ defaultValue }) => void (isPlain &&= !defaultValue),
      ListValue: () => void (isPlain &&= !isScalarType(getNullableType(types.getParentInputType()))),
      StringValue: { leave: toVariable },
      IntValue: { leave: toVariable },
      FloatValue: { leave: toVariable },
    }),
  );
  const [operation, ...others] = definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION);
  if (!isPlain || others.length > 0 || declared.length < offsets.length) return undefined;
  const definition = {
    ...operation,
    variableDefinitions: [...(operation.variableDefinitions ?? []), ...declared],
  };
  const document = {
    ...shape,
    definitions: definitions.map((node) => (node === operation ? definition : node)),
  };
  return { document, definition, blanks };
}

const nameOf = (index: number) => `_literal${index}`;
const blankOf = (literal: string) => (literal[0] === '"' ? '""' : literal.includes('.') ? '0.0' : '0');
