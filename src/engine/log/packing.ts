type Column = Float64Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

const COLUMN_TYPES = [Float64Array, Int32Array, Uint32Array, Uint16Array, Uint8Array];
const aligned = (bytes: number) => Math.ceil(bytes / 8) * 8;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * The stored form of derived data: the length of a JSON header in four bytes, the header with each
 * column's type and length, then the columns as they lie in memory, each at a multiple of eight bytes.
 */
export function pack(header: unknown, columns: readonly Column[]): Uint8Array {
  const layout = columns.map((column) => [
    COLUMN_TYPES.findIndex((type) => column instanceof type),
    column.length,
  ]);
  const json = encoder.encode(JSON.stringify([header, layout]));
  let offset = aligned(4 + json.length);
  const bytes = new Uint8Array(columns.reduce((total, column) => total + aligned(column.byteLength), offset));
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, 4);
  for (const column of columns) {
    bytes.set(new Uint8Array(column.buffer, column.byteOffset, column.byteLength), offset);
    offset += aligned(column.byteLength);
  }
  return bytes;
}

/** The columns share one buffer that holds nothing else, so keeping them pins no pool of Node's. */
export function unpack<Header, Columns extends Column[]>(bytes: Uint8Array): [Header, Columns] {
  const owned = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  const buffer = owned.buffer as ArrayBuffer;
  const jsonBytes = new DataView(buffer).getUint32(0, true);
  const json = decoder.decode(owned.subarray(4, 4 + jsonBytes));
  const [header, layout] = JSON.parse(json) as [Header, [number, number][]];
  let offset = aligned(4 + jsonBytes);
  const columns = layout.map(([type, length]) => {
    const column = new COLUMN_TYPES[type](buffer, offset, length);
    offset += aligned(column.byteLength);
    return column;
  });
  return [header, columns as Columns];
}
