import { Readable } from 'node:stream';
import { publicFields } from '../../src/engine/log/event-input.js';
import { importFile } from '../../src/ingest/import-file.js';
import { openSource } from '../../src/ingest/source/open-source.js';
import { readEvents } from '../../src/store/events.js';

/** Opens text or bytes as a file. It arrives in pieces, which may cut a row or a character in two. */
export function sourceOf(content, { pieceBytes = 65_536, ...options } = {}) {
  const bytes = Buffer.from(content);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieceBytes) pieces.push(bytes.subarray(at, at + pieceBytes));
  return openSource(Readable.from(pieces), { defaultTimeZone: 'UTC', ...options });
}

/** Imports into a world, and gives the summary. */
export async function importInto({ database, org }, content, options = {}) {
  const source = await sourceOf(content, options);
  try {
    return await importFile(database, org, source, { name: 'test.csv', ...options });
  } finally {
    source.close();
  }
}

/** The fields of the events that count, in log order. */
export async function standing({ database, org }) {
  const events = await readEvents(database, org, { after: 0, through: 1e9, limit: 1e9 });
  return events.filter(({ kind, voidedBy }) => kind !== 'void' && voidedBy === null).map(publicFields);
}

/** `read` gives what a file records in a new organisation, and `refusal` why it records nothing. */
export function readers(newWorld) {
  return {
    async read(content, options) {
      const world = await newWorld();
      await importInto(world, content, options);
      return standing(world);
    },
    async refusal(content, options) {
      const world = await newWorld();
      const error = await importInto(world, content, options).catch((thrown) => thrown);
      expect(error.name).toBe('Refusal');
      expect(await standing(world)).toEqual([]);
      return error.message;
    },
  };
}

export const lines = (...rows) => `${rows.flat().join('\n')}\n`;
export const jsonLines = (...events) => lines(events.flat().map((event) => JSON.stringify(event)));
export const MOVES = { as: 'stockMove' };

/** Rows for the header `sku,at,quantity`, a minute apart. */
export const manyMoves = (count) =>
  Array.from({ length: count }, (_, nth) => `S${nth % 50},${new Date(nth * 60_000).toISOString()},${nth}`);
