import pg from 'pg';

const { prepareValue } = (pg as unknown as { utils: { prepareValue: (value: unknown) => string } }).utils;

type Parse = (text: string) => unknown;

/** A statement that one connection has under a name. PostgreSQL never lets its columns change. */
export interface Prepared {
  readonly name: string;
  columns?: Columns;
}

interface Columns {
  readonly names: readonly string[];
  readonly parsers: readonly Parse[];
  /** Copying this gives each row its whole shape at once. */
  readonly blank: Readonly<Record<string, unknown>>;
}

export interface Call {
  readonly text: string;
  /** Without values, the text may hold several statements, and the rows are those of the last. */
  readonly values: readonly unknown[] | undefined;
  readonly asArrays: boolean;
  readonly prepared: Prepared | undefined;
  /** A statement with no rows, to run first in the same packet and the same implicit transaction. */
  readonly preamble: string | undefined;
}

/**
 * One run of a statement, through the interface that pg has for cursors and COPY. Its own query has the
 * columns described again on every run, which doubles what a short statement costs this process.
 */
export class Statement<Row> implements pg.Submittable {
  /** With these two, pg notes that the statement has been parsed. */
  readonly name: string | undefined;
  readonly text: string;
  private columns: Columns | undefined;
  private arriving: Row[] = [];
  private rows: Row[] = [];

  constructor(
    private readonly call: Call,
    private readonly client: pg.Client,
    /** pg may wrap this, and calls it a second time after a timeout of its own. */
    public callback: (error: Error | undefined, rows: Row[]) => void,
  ) {
    this.name = call.prepared?.name;
    this.text = call.text;
    this.columns = call.prepared?.columns;
  }

  submit(connection: pg.Connection): Error | void {
    const { text, values, preamble } = this.call;
    if (!values?.length) return connection.query(text);
    let written: string[];
    try {
      written = values.map((value) => (isNumbers(value) ? `{${value.join()}}` : prepareValue(value)));
    } catch (error) {
      return error as Error;
    }
    const { name = '' } = this;
    const { parsedStatements } = connection as unknown as { parsedStatements: Record<string, string> };
    connection.stream.cork();
    if (preamble) {
      connection.parse({ name: '', text: preamble, types: [] }, true);
      connection.bind({}, true);
      connection.execute({}, true);
    }
    if (!parsedStatements[name]) connection.parse({ name, text, types: [] }, true);
    connection.bind({ statement: name, values: written }, true);
    if (!this.columns) connection.describe({ type: 'P' }, true);
    connection.execute({}, true);
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.columns = {
      names: fields.map(({ name }) => name),
      parsers: fields.map(({ dataTypeID }) => this.client.getTypeParser(dataTypeID) as Parse),
      blank: Object.fromEntries(fields.map(({ name }) => [name, null])),
    };
    if (this.call.prepared) this.call.prepared.columns = this.columns;
  }

  handleDataRow({ fields }: { fields: unknown[] }): void {
    const { names, parsers, blank } = this.columns!;
    for (let index = 0; index < fields.length; index++) {
      if (fields[index] !== null) fields[index] = parsers[index](fields[index] as string);
    }
    if (this.call.asArrays) return void this.arriving.push(fields as Row);
    const row = { ...blank };
    for (let index = 0; index < fields.length; index++) row[names[index]] = fields[index];
    this.arriving.push(row as Row);
  }

  handleCommandComplete(): void {
    this.rows = this.arriving;
    this.arriving = [];
  }

  handleEmptyQuery(): void {}

  handleError(error: Error): void {
    this.callback(error, []);
  }

  handleReadyForQuery(): void {
    this.callback(undefined, this.rows);
  }
}

/** pg would search each of them for characters to escape. */
const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'number');
