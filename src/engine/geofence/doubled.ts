/** A copy of a column with twice the room. */
export function doubled<Column extends Float64Array | Int32Array>(column: Column): Column {
  const larger = new (column.constructor as new (length: number) => Column)(2 * column.length);
  larger.set(column);
  return larger;
}
