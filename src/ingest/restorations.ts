import { crc32 } from 'node:zlib';
import type { NewEvent } from '../engine/log/event.js';
import { declarationOf, type Kind } from '../engine/log/kinds.js';
import type { Subject } from '../engine/log/subjects.js';
import type { Sql } from '../store/database.js';
import { readStanding } from '../store/imports.js';
import type { CheckedFile } from './checked-file.js';
import { Partitions } from './partitions.js';
import type { Entry } from './read-block.js';

const KEYS_PER_READ = 200;

type Setting = [slot: string | number, value: unknown];

/** For the kinds where the last recorded holds: what an event sets, within its key. */
const SETTINGS: { [K in Kind]?: (event: NewEvent<K>) => Setting[] } = {
  describe: ({ body: { attributes } }) =>
    attributes.map(({ name }) => [name, attributes.filter((each) => each.name === name)]),
  location: ({ body: { fence, ...address } }) => [
    ['address', address],
    ...(fence ? [['fence', fence] as Setting] : []),
  ],
  stop: ({ body }) => [[body.sequence, body]],
  // An order with an end holds over any without, so the two do not compete.
  order: ({ at, body }) => [[`${body.end === undefined ? 'open' : 'ended'} ${body.order}`, [at, body]]],
};

export const lastRecordedHolds = (kind: Kind): boolean => kind in SETTINGS;

/**
 * The rows to record again, once the rest of a file is in, so that the log says what the file says. A row that
 * was imported before is a duplicate, but something else may have changed its value since. Rows are sorted into
 * piles by key, and the last for each slot is compared with the last in the log.
 */
export async function* findRestorations(
  sql: Sql,
  org: number,
  file: CheckedFile,
  voidedLines: ReadonlySet<number>,
): AsyncGenerator<Entry[]> {
  const partitions = new Partitions(file.spool);
  for (const chunk of file.chunks) {
    for (const entry of file.load(chunk)) {
      if (!voidedLines.has(entry.line)) partitions.add(crc32(entry.key!), JSON.stringify(entry));
    }
  }
  for (const pile of partitions) {
    const lastRows = new Map<string, Entry>();
    for (const batch of pile) {
      for (const entry of batch.map((text) => JSON.parse(text) as Entry)) {
        for (const [slot] of settingsOf(entry)) lastRows.set(slot, entry);
      }
    }
    const rows = [...new Set(lastRows.values())].sort((a, b) => a.line - b.line);
    const logged = await readLoggedValues(sql, org, rows, lastRows);
    // A row that is recorded again also sets slots that a later row holds, and so may call for that one too.
    yield rows.filter((entry) => {
      const settings = settingsOf(entry);
      if (settings.every(([slot, value]) => lastRows.get(slot) !== entry || logged.get(slot) === value))
        return false;
      for (const [slot, value] of settings) logged.set(slot, value);
      return true;
    });
  }
}

async function readLoggedValues(
  sql: Sql,
  org: number,
  rows: readonly Entry[],
  slots: ReadonlyMap<string, unknown>,
): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const subject of new Set(rows.map((row) => row.subject as Subject))) {
    const { kind } = rows[0];
    const wanted = { kind, subject, timeless: declarationOf(kind).time === undefined };
    const keys = [...new Set(rows.filter((row) => row.subject === subject).map(({ key }) => key!))];
    for (let start = 0; start < keys.length; start += KEYS_PER_READ) {
      for (const event of await readStanding(sql, org, wanted, keys.slice(start, start + KEYS_PER_READ))) {
        for (const [slot, value] of settingsOf(event)) if (slots.has(slot)) values.set(slot, value);
      }
    }
  }
  return values;
}

function settingsOf(event: NewEvent): [slot: string, value: string][] {
  const settings = SETTINGS[event.kind] as (event: NewEvent) => Setting[];
  return settings(event).map(([slot, value]) => [
    `${event.subject}\0${event.key}\0${slot}`,
    JSON.stringify(value),
  ]);
}
