import { pack, unpack } from '../log/packing.js';
import {
  BLOCK_ROWS,
  blockOf,
  columnsOf,
  joinIds,
  spansOf,
  type Block,
  type Columns,
  type Spans,
} from './spans.js';

type Header = [firstStartMs: number, roles: Columns['roles']];
type Whole = Uint32Array | Float64Array;
type Stored = [
  /** From the previous start. */
  stepsMs: Whole,
  /** One more than the length, and 0 for an order with no end. */
  lengthsMs: Whole,
  /** Empty when there is only one role. */
  roleCodes: Columns['roleCodes'],
  /** Each block's text, in UTF-8. */
  ids: Uint8Array,
  /** Where each block's text ends, once decoded. */
  idEnds: Uint32Array,
];

const STORED_COLUMNS = 5;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A span takes about eight bytes besides its id, because a report's time goes on moving these bytes. */
export function encodeSpanLists(lists: readonly Spans[]): Uint8Array {
  const encoded = lists.map(encodeSpans);
  return pack(
    encoded.map(([header]) => header),
    encoded.flatMap(([, stored]) => stored),
  );
}

export function decodeSpanLists(bytes: Uint8Array): Spans[] {
  const [headers, stored] = unpack<Header[], Stored[number][]>(bytes);
  return headers.map((header, index) =>
    decodeSpans(header, stored.slice(index * STORED_COLUMNS, (index + 1) * STORED_COLUMNS) as Stored),
  );
}

function encodeSpans(spans: Spans): [Header, Stored] {
  const sorted = spans.flatMap(spansOf);
  const { starts, ends, roleCodes, roles } = columnsOf(sorted);
  let ids = '';
  const idEnds = new Uint32Array(Math.ceil(sorted.length / BLOCK_ROWS)).map((_, block) => {
    ids += joinIds(sorted.slice(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS));
    return ids.length;
  });
  return [
    [starts[0] ?? 0, roles],
    [
      narrowed(starts.map((start, row) => start - starts[Math.max(row - 1, 0)])),
      narrowed(ends.map((end, row) => (end === Infinity ? 0 : end - starts[row] + 1))),
      roles.length > 1 ? roleCodes : new Uint8Array(),
      encoder.encode(ids),
      idEnds,
    ],
  ];
}

function decodeSpans(
  [firstStartMs, roles]: Header,
  [stepsMs, lengthsMs, codes, idBytes, idEnds]: Stored,
): Spans {
  const count = stepsMs.length;
  if (count === 0) return [];
  const buffer = new ArrayBuffer(17 * count);
  const starts = new Float64Array(buffer, 0, count);
  const ends = new Float64Array(buffer, 8 * count, count);
  for (let row = 0, start = firstStartMs; row < count; row++) {
    starts[row] = start += stepsMs[row];
    ends[row] = lengthsMs[row] === 0 ? Infinity : start + lengthsMs[row] - 1;
  }
  const columns = {
    starts,
    ends,
    roleCodes: roles.length > 1 ? codes.slice() : new Uint8Array(buffer, 16 * count),
    roles,
  };
  const ids = decoder.decode(idBytes);
  const blocks: Block[] = [];
  for (let block = 0, from = 0; from < count; block++, from += BLOCK_ROWS) {
    const text = ids.slice(block === 0 ? 0 : idEnds[block - 1], idEnds[block]);
    blocks.push(blockOf(columns, from, Math.min(from + BLOCK_ROWS, count), text));
  }
  return blocks;
}

const narrowed = (values: Float64Array): Whole =>
  values.every((value) => value < 2 ** 32) ? new Uint32Array(values) : values;
