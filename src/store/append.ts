import { admit, type Admission, type Batch, type EarlyVoid } from '../engine/log/admission.js';
import type { LoggedEvent, NewEvent } from '../engine/log/event.js';
import type { Sql, Transaction } from './database.js';
import { readEventsById } from './events.js';
import { ListedKeys, type KeyColumns } from './listed-keys.js';
import { msOf, type Head } from './organisations.js';

export interface Appended extends Pick<Admission, 'outcomes' | 'appended'> {
  /** The head that these events follow. */
  readonly before: Head;
  readonly recordedMs: number;
}

type Locked = [
  position: number,
  beforeMs: number,
  recordedMs: number,
  hasEarlyVoids: boolean,
  listedMs: number | null,
];

const NEXT_RECORDED_MS = `greatest(${msOf('clock_timestamp()')}, recorded_ms, sealed_ms + 1)`;

/**
 * Appends a few events in one statement, so the lock is never held across a round trip. It assumes that no
 * id is in the log and that no event is a void. A known id violates `events_id`; a void that may be
 * waiting for one of these events gives undefined. Either way nothing is written.
 */
export async function appendAtOnce(
  sql: Sql,
  org: number,
  batches: readonly Batch[],
): Promise<Appended | undefined> {
  const { outcomes, appended } = admit(batches, { position: 0, recordedMs: 0, events: [], earlyVoids: [] });
  const column = (pick: (event: LoggedEvent) => unknown) => appended.map(pick);
  if (appended.length === 0) return undefined;
  const [row] = await sql.arrays<[number, number, number]>(
    `WITH before AS (
       SELECT position, recorded_ms, ${NEXT_RECORDED_MS} AS next_ms
       FROM organisations WHERE org = $1 AND NOT has_early_voids FOR NO KEY UPDATE
     ), moved AS (
       UPDATE organisations SET position = before.position + $2, recorded_ms = next_ms FROM before WHERE org = $1
     ), logged AS (
       INSERT INTO events (org, position, recorded_ms, id, kind, subject, key, at_ms, body)
       SELECT $1, before.position + nth, next_ms, id, kind, subject, key, at_ms, body
       FROM before, ROWS FROM (
         unnest($3::text[]), unnest($4::text[]), unnest($5::text[]), unnest($6::text[]), unnest($7::bigint[]),
         json_array_elements($8::json)
       ) WITH ORDINALITY given (id, kind, subject, key, at_ms, body, nth)
     ), named AS (
       INSERT INTO keys (org, subject, key, position)
       SELECT $1, subject, key, before.position + nth
       FROM before, unnest($9::text[], $10::text[], $11::bigint[]) given (subject, key, nth)
       ON CONFLICT DO NOTHING
     )
     SELECT position, recorded_ms, next_ms FROM before`,
    [
      org,
      appended.length,
      column(({ id }) => id),
      column(({ kind }) => kind),
      column(({ subject }) => subject),
      column(({ key }) => key),
      column(({ at }) => at),
      JSON.stringify(column(({ body }) => body)),
      ...new ListedKeys().takeNew(appended),
    ],
  );
  if (!row) return undefined;
  const [position, beforeMs, recordedMs] = row;
  return {
    before: { position, recordedMs: beforeMs },
    recordedMs,
    appended: appended.map((event) => ({ ...event, position: position + event.position, recordedMs })),
    outcomes: outcomes.map((each) =>
      each instanceof Error ? each : { ...each, position: position + each.position },
    ),
  };
}

/**
 * Appends any batches under the organisation's lock. Ids are looked up in a statement after the one that
 * locks, since only a later statement sees what the previous holder committed. With `checkIds` off, which
 * saves a lookup for each event, a known id violates `events_id`.
 */
export async function appendLocked(
  sql: Transaction,
  org: number,
  batches: readonly Batch[],
  checkIds: boolean,
  listed = new ListedKeys(),
): Promise<Appended> {
  const [[position, beforeMs, recordedMs, hasEarlyVoids, listedMs]] = await sql.arrays<Locked>(
    `WITH locked AS MATERIALIZED (SELECT * FROM organisations WHERE org = $1 FOR NO KEY UPDATE)
     SELECT position, recorded_ms, ${NEXT_RECORDED_MS}, has_early_voids,
       (SELECT recorded_ms FROM events WHERE org = $1 AND position = $2)
     FROM locked`,
    [org, listed.asOf.position],
  );
  if (listedMs !== listed.asOf.recordedMs) listed.forget();
  const events = ([] as NewEvent[]).concat(...batches.map((batch) => batch.events));
  const ids = checkIds || hasEarlyVoids ? events.map(({ id }) => id) : [];
  const targets = events.filter((event) => event.kind === 'void').map(({ body }) => body.event);
  const sought = checkIds ? [...ids, ...targets] : targets;
  const waited = hasEarlyVoids ? await takeEarlyVoids(sql, org, ids) : [];
  const { outcomes, appended, earlyVoids } = admit(batches, {
    position,
    recordedMs,
    events: sought.length > 0 ? await readEventsById(sql, org, sought) : [],
    earlyVoids: waited,
  });

  if (waited.length + earlyVoids.length > 0) await keepEarlyVoids(sql, org, earlyVoids);
  if (appended.length > 0) {
    let keys: KeyColumns | undefined;
    function* rows() {
      yield* copyText(org, appended);
      // PostgreSQL still has the last rows to store, so this takes none of the lock's time.
      keys = listed.takeNew(appended);
    }
    await sql.copyIn(
      'COPY events (org, position, recorded_ms, id, kind, subject, key, at_ms, body, voids, voided_by) FROM STDIN',
      rows(),
    );
    if (targets.length > 0) await markVoided(sql, org, appended, position);
    await sql.query(
      `WITH named AS (
         INSERT INTO keys (org, subject, key, position)
         SELECT $1, * FROM unnest($4::text[], $5::text[], $6::bigint[]) ON CONFLICT DO NOTHING
       )
       UPDATE organisations SET position = $2, recorded_ms = $3 WHERE org = $1`,
      [org, position + appended.length, recordedMs, ...keys!],
    );
  }
  return { before: { position, recordedMs: beforeMs }, recordedMs, outcomes, appended };
}

async function takeEarlyVoids(sql: Sql, org: number, ids: readonly string[]): Promise<EarlyVoid[]> {
  const taken = await sql.query<EarlyVoid>(
    'DELETE FROM early_voids WHERE org = $1 AND target = ANY($2) RETURNING target, position, domains',
    [org, ids],
  );
  return taken.sort((a, b) => a.position - b.position);
}

async function keepEarlyVoids(sql: Sql, org: number, earlyVoids: readonly EarlyVoid[]): Promise<void> {
  await sql.query(
    `INSERT INTO early_voids (org, target, position, domains)
     SELECT $1, * FROM json_to_recordset($2) AS given (target text, position bigint, domains text[])`,
    [org, JSON.stringify(earlyVoids)],
  );
  await sql.query(
    'UPDATE organisations SET has_early_voids = EXISTS (SELECT FROM early_voids WHERE org = $1) WHERE org = $1',
    [org],
  );
}

async function markVoided(
  sql: Sql,
  org: number,
  appended: readonly LoggedEvent[],
  before: number,
): Promise<void> {
  const pairs = appended.filter(({ voids }) => voids !== null && voids <= before);
  await sql.query(
    `UPDATE events SET voided_by = ($3::jsonb ->> position::text)::bigint WHERE org = $1 AND position = ANY($2)`,
    [
      org,
      pairs.map(({ voids }) => voids),
      JSON.stringify(Object.fromEntries(pairs.map((v) => [v.voids, v.position]))),
    ],
  );
}

/** In pieces, so that PostgreSQL stores one while the next is being written out. */
function* copyText(org: number, events: readonly LoggedEvent[]): Generator<string> {
  let text = '';
  for (const { position, recordedMs, id, kind, subject, key, at, body, voids, voidedBy } of events) {
    text +=
      `${org}\t${position}\t${recordedMs}\t${escaped(id)}\t${kind}\t${subject ?? NULL}\t` +
      `${key === null ? NULL : escaped(key)}\t${at ?? NULL}\t${escaped(JSON.stringify(body))}\t` +
      `${voids ?? NULL}\t${voidedBy ?? NULL}\n`;
    if (text.length >= 65_536) {
      yield text;
      text = '';
    }
  }
  if (text) yield text;
}

const NULL = '\\N';
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const SPECIAL = /[\\\t\n\r]/;
const escaped = (text: string) =>
  SPECIAL.test(text) ? text.replace(/[\\\t\n\r]/g, (each) => ESCAPES[each]) : text;
