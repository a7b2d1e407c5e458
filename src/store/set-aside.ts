import type { Sql } from './database.js';

/** A broker's message that could not be recorded. */
export interface SetAsideMessage {
  readonly stream: string;
  readonly sequence: number;
  readonly publishedMs: number;
  readonly subject: string;
  readonly payload: Buffer;
  readonly reason: string;
}

const PAGE = 100;

/** Keeps each message once, however often it is delivered. */
export async function setAside(sql: Sql, org: number, messages: readonly SetAsideMessage[]): Promise<void> {
  const columns = ['stream', 'sequence', 'publishedMs', 'subject', 'payload', 'reason'] as const;
  await sql.query(
    `INSERT INTO set_aside_messages (org, stream, sequence, published_ms, subject, payload, reason)
     SELECT $1, * FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::text[], $6::bytea[], $7::text[])
     ON CONFLICT DO NOTHING`,
    [org, ...columns.map((column) => messages.map((message) => message[column]))],
  );
}

/** Oldest first. With `clear`, each page is deleted once the caller has taken it. */
export async function* readSetAside(sql: Sql, org: number, clear = false): AsyncGenerator<SetAsideMessage[]> {
  for (let after: unknown[] = [-1, '', 0]; ;) {
    const page = await sql.query<SetAsideMessage>(
      `SELECT stream, sequence, published_ms AS "publishedMs", subject, payload, reason FROM set_aside_messages
       WHERE org = $1 AND (published_ms, stream, sequence) > ($2, $3, $4)
       ORDER BY published_ms, stream, sequence LIMIT ${PAGE}`,
      [org, ...after],
    );
    if (page.length === 0) return;
    yield page;
    for (const { publishedMs, stream, sequence } of page) {
      after = [publishedMs, stream, sequence];
      if (!clear) continue;
      await sql.query(
        'DELETE FROM set_aside_messages WHERE org = $1 AND published_ms = $2 AND stream = $3 AND sequence = $4',
        [org, ...after],
      );
    }
  }
}
