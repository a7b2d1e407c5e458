import type { Fact } from '../engine/log/event.js';
import type { AnyFold } from '../engine/log/fold.js';
import { declarationOf, type Kind } from '../engine/log/kinds.js';
import { DAWN_MS, DUSK_MS, type Window } from '../engine/log/windows.js';
import type { Sql } from './database.js';

/** The windows from one instant to another, both included, and back to one that had opened by a position. */
export interface Span {
  readonly fromMs: number;
  readonly toMs: number;
  readonly openedBy: number;
}

export interface HistoryRequest {
  readonly key: string;
  readonly position: number;
  readonly spans: readonly Span[];
}

export const wholeHistory = (key: string, position: number): HistoryRequest => ({
  key,
  position,
  spans: [{ fromMs: DAWN_MS, toMs: DUSK_MS, openedBy: position }],
});

/** Enough to work out a key's state at a position. */
export interface History {
  /** Snapshots in time order, or none when the facts start from the beginning. */
  readonly windows: Window<Uint8Array>[];
  /** The position that the snapshots cover. Only a windowed fold's can be past the one asked for. */
  readonly covered: number;
  /** The key's facts after that, in log order, less those that take effect after the last of these windows. */
  readonly facts: Fact[];
}

/** Either a fact, or a snapshot with its start, end and covered position in the numeric columns. */
export type HistoryRow = [
  nth: number,
  Kind | null,
  number,
  number | null,
  number | null,
  unknown,
  Uint8Array | null,
];

/** As a span's reach, it asks for windows alone. */
const NO_FACTS = DAWN_MS - 1;
const LAST = 'ORDER BY start_ms DESC LIMIT 1';

/**
 * Reads snapshots and later events for many keys in one statement, which sees one state of the database, so
 * a builder that commits meanwhile cannot make them disagree. A late event takes the read back to the
 * window that it falls in. With `replay`, snapshots are ignored.
 */
export async function readHistories(
  sql: Sql,
  org: number,
  fold: AnyFold,
  requests: readonly HistoryRequest[],
  { replay = false } = {},
): Promise<History[]> {
  const keys: string[] = [];
  const [nths, reaches, marks, froms, tos, openings]: number[][] = [[], [], [], [], [], []];
  for (const [nth, { key, position, spans }] of requests.entries()) {
    // Only a key's first span brings its facts, and it brings those of them all.
    let reachMs = spans.reduce((latest, { toMs }) => Math.max(latest, toMs), DAWN_MS);
    for (const { fromMs, toMs, openedBy } of spans) {
      keys.push(key);
      nths.push(nth);
      reaches.push(reachMs);
      marks.push(position);
      froms.push(fromMs);
      tos.push(toMs);
      openings.push(openedBy);
      reachMs = NO_FACTS;
    }
  }
  const values = [org, keys, nths, reaches, marks, froms, tos, openings];
  const rows = await sql.arrays<HistoryRow>(statementFor(fold, replay), values);

  const histories = requests.map(() => ({
    windows: [] as Window<Uint8Array>[],
    covered: 0,
    facts: [] as Fact[],
  }));
  for (const row of rows) {
    const history = histories[row[0]];
    if (row[1] !== null) history.facts.push(factOf(row));
    else {
      history.windows.push({ startMs: row[2], endMs: row[3]!, state: row[6]! });
      history.covered = row[4]!;
    }
  }
  for (const history of histories) {
    history.facts.sort((a, b) => a.position - b.position);
    if (history.windows.length < 2) continue;
    const sorted = history.windows.sort((a, b) => a.startMs - b.startMs);
    history.windows = sorted.filter((window, index) => window.startMs !== sorted[index - 1]?.startMs);
  }
  return histories;
}

export const FACT_COLUMNS = 'kind, position, at_ms, voids, body';

export const factOf = (row: HistoryRow): Fact =>
  ({ kind: row[1], position: row[2], at: row[3], voids: row[4], body: row[5] }) as Fact;

/** SQL for a key's facts after a position: the twin of `concerns`, less voids that cannot be this fold's. */
export function factsOf(fold: AnyFold, key: string, after: string): string {
  const kinds = fold.kinds as Kind[];
  const timed = kinds.filter((kind) => declarationOf(kind).time).length;
  return `events WHERE org = $1 AND key = ${key} AND subject = '${fold.subject}' AND position > ${after}
    AND kind IN ('${[...kinds, 'void'].join("', '")}') AND (voided_by IS NULL OR voided_by > position)
    ${timed === 0 ? 'AND at_ms IS NULL' : timed === kinds.length ? 'AND at_ms IS NOT NULL' : ''}`;
}

export const snapshotsOf = (fold: AnyFold, key: string): string =>
  `snapshots WHERE org = $1 AND key = ${key} AND fold = '${fold.name}'`;

const statements = new WeakMap<AnyFold, [usual: string, replay: string]>();

function statementFor(fold: AnyFold, replay: boolean): string {
  if (!statements.has(fold)) statements.set(fold, [writeStatement(fold, false), writeStatement(fold, true)]);
  return statements.get(fold)![Number(replay)];
}

function writeStatement(fold: AnyFold, replay: boolean): string {
  // Arrays unnested side by side cost less than JSON, or than a function scan for each.
  const wanted = `(
    SELECT unnest($2::text[]) AS key, unnest($3::int[]) AS nth, unnest($4::bigint[]) AS reach_ms,
      unnest($5::bigint[]) AS mark, unnest($6::bigint[]) AS from_ms, unnest($7::bigint[]) AS to_ms,
      unnest($8::bigint[]) AS opened_by
  ) wanted`;
  const later = (after: string) => `${factsOf(fold, 'wanted.key', after)} AND position <= mark`;
  const snapshots = snapshotsOf(fold, 'wanted.key');
  if (replay || !fold.codec) {
    return `SELECT nth, found.* FROM ${wanted}
      CROSS JOIN LATERAL (SELECT ${FACT_COLUMNS} FROM ${later('0')} AND reach_ms > ${NO_FACTS} OFFSET 0) found`;
  }
  const covered = `coalesce((
    SELECT position FROM ${snapshots} ${fold.windows ? '' : 'AND position <= mark'} ${LAST}
  ), 0)`;
  const base = `${wanted} CROSS JOIN LATERAL (SELECT ${covered} AS covered OFFSET 0) base`;
  const facts = `SELECT ${FACT_COLUMNS}, NULL::bytea FROM ${later('covered')} AND reach_ms > ${NO_FACTS}`;
  const windows = `SELECT NULL::text, start_ms, end_ms, covered, NULL::json, state FROM ${snapshots}`;
  if (!fold.windows) {
    return `SELECT nth, found.* FROM ${base}
      CROSS JOIN LATERAL (${facts} UNION ALL ${windows} AND covered > 0 OFFSET 0) found`;
  }
  // Most reads are of one instant that no later event precedes. They skip the search for their first window.
  const isPlain = 'least(from_ms, earliest_ms) = to_ms AND opened_by >= covered';
  const firstMs = `SELECT start_ms FROM ${snapshots} AND opened_at <= opened_by
    AND start_ms <= least(from_ms, earliest_ms) ${LAST}`;
  return `SELECT nth, found.* FROM ${base}
    CROSS JOIN LATERAL (SELECT min(at_ms) AS earliest_ms FROM ${later('covered')}) since
    LEFT JOIN LATERAL (
      SELECT coalesce((SELECT end_ms FROM ${snapshots} AND start_ms <= reach_ms ${LAST}), ${DUSK_MS}) AS end_ms
      WHERE earliest_ms IS NOT NULL OFFSET 0
    ) reached ON true
    CROSS JOIN LATERAL (
      ${facts} AND earliest_ms < reached.end_ms AND at_ms < reached.end_ms
      UNION ALL (
        ${windows} AND start_ms <= to_ms AND start_ms >= CASE WHEN ${isPlain} THEN ${DAWN_MS} ELSE (${firstMs}) END
        ORDER BY start_ms DESC LIMIT CASE WHEN ${isPlain} THEN 1 END
      )
      OFFSET 0
    ) found`;
}
