/** The ways of writing that one cell may leave open, and that the rest of its file may settle. */
export interface Choices {
  dateOrder: 'day-first' | 'month-first';
  decimalMark: 'point' | 'comma';
}

export type Convention = keyof Choices;

/** Each convention that is known, with the line that showed it unless an option did. */
export type Settled = { [Name in Convention]?: { readonly choice: Choices[Name]; readonly line?: number } };

/** A cell that cannot be read until a convention is known, and what to tell the user if it never is. */
export interface Doubt {
  readonly line: number;
  readonly column: string;
  readonly cause: string;
}

/**
 * What is known while one block is read. A block that met a doubt is read again once an earlier or later row
 * has settled it, so the whole file is read one way.
 */
export class Conventions {
  readonly shown: Settled = {};
  readonly doubts: Partial<Record<Convention, Doubt>> = {};
  /** The cell being read. */
  line = 0;
  column = '';

  constructor(readonly settled: Settled) {}

  /** The cell can only be read this way. */
  show<Name extends Convention>(name: Name, choice: Choices[Name]): void {
    this.shown[name] ??= { choice, line: this.line } as Settled[Name];
  }

  /** The cell needs the convention. Undefined if it is not known, and then the block's events are dropped. */
  need<Name extends Convention>(name: Name, cause: () => string): Choices[Name] | undefined {
    const settled = this.settled[name];
    if (!settled) this.doubts[name] ??= { line: this.line, column: this.column, cause: cause() };
    return settled?.choice;
  }
}
