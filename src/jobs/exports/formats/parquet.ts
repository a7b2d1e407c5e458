import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { ColumnType } from '../../../engine/exports/reports.js';
import { formatMark } from '../../../engine/log/mark.js';
import { dayNumberOf } from '../../../engine/time/calendar.js';
import { readersOf, type Encoder } from './values.js';

/** A row group ends at whichever of these comes first. */
const GROUP_ROWS = 65_536;
const GROUP_CHARACTERS = 16 * 2 ** 20;

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } } as const;

const TYPES: Record<ColumnType, Omit<SchemaElement, 'name'>> = {
  text: TEXT,
  mark: TEXT,
  json: TEXT,
  integer: { type: 'INT64' },
  float: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  date: { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } },
  instant: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MILLIS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
  },
};

/** The schema comes from the report and not from its rows, so it is the same in every file, even an empty one. */
export const parquet: Encoder = async function* (report, batches) {
  const conversions = { integer: BigInt, date: dayNumberOf, mark: formatMark, json: JSON.stringify };
  const columns = readersOf(report, conversions).map((column) => ({ ...column, data: [] as unknown[] }));
  const schema: SchemaElement[] = [
    { name: 'root', num_children: columns.length },
    ...columns.map(({ name, type }) => ({ name, repetition_type: 'OPTIONAL' as const, ...TYPES[type] })),
  ];
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema, createdBy: 'tidemark' });
  let characters = 0;

  const writeGroup = async () => {
    await file.write({
      columnData: columns.map(({ name, data }) => ({ name, data })),
      rowGroupSize: GROUP_ROWS,
    });
    for (const column of columns) column.data = [];
    characters = 0;
  };
  for await (const rows of batches) {
    for (const row of rows) {
      for (const { read, data } of columns) {
        const value = read(row);
        if (typeof value === 'string') characters += value.length;
        data.push(value);
      }
      if (columns[0].data.length < GROUP_ROWS && characters < GROUP_CHARACTERS) continue;
      await writeGroup();
      yield new Uint8Array(writer.getBuffer());
      // The writer counts the file's length apart from its place in the buffer.
      writer.index = 0;
    }
  }
  await writeGroup();
  await file.finish();
  yield writer.getBytes();
};
