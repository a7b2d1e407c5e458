import { createHash, randomBytes } from 'node:crypto';
import { SCOPES, type Scope } from '../engine/log/scopes.js';
import { VALUE_READERS } from '../engine/log/values.js';
import { badInput, located, shown } from '../engine/refusal.js';
import { formatInstant } from '../engine/time/instant.js';
import type { Database, Sql } from './database.js';
import { changeOrganisation, readHead } from './organisations.js';

export const DEFAULT_COST_PER_MINUTE = 200_000;

/** Instants are in milliseconds. */
export interface ApiKey {
  readonly id: string;
  readonly name: string;
  readonly scopes: readonly Scope[];
  /** Null is no budget. */
  readonly costPerMinute: number | null;
  readonly createdAt: number;
  readonly expiresAt: number | null;
  readonly revokedAt: number | null;
  readonly lastUsedAt: number | null;
}

export interface KeyRequest {
  readonly name: string;
  readonly scopes: readonly Scope[];
  readonly costPerMinute?: number;
  readonly expiresAt?: number;
}

const SECRET = /^tm_([1-9]\d{0,8})_[0-9a-f]{48}$/;

const COLUMNS = `k.id, k.name, k.scopes, k.cost_per_minute AS "costPerMinute", k.created_ms AS "createdAt",
  k.expires_ms AS "expiresAt", k.revoked_ms AS "revokedAt", u.last_used_ms AS "lastUsedAt"`;
const KEYS = 'api_keys k LEFT JOIN api_key_usage u ON u.org = $1 AND u.org = k.org AND u.id = k.id';

/** Makes a key. Its secret is returned this once and cannot be found again. */
export async function createApiKey(
  database: Database,
  org: number,
  request: KeyRequest,
): Promise<{ key: ApiKey; secret: string }> {
  checkRequest(request);
  const { name, expiresAt = null } = request;
  const scopes = SCOPES.filter((scope) => request.scopes.includes(scope));
  const costPerMinute = request.costPerMinute ?? (scopes.includes('ADMIN') ? null : DEFAULT_COST_PER_MINUTE);
  const id = `key_${randomBytes(8).toString('hex')}`;
  const secret = `tm_${org}_${randomBytes(24).toString('hex')}`;
  const createdAt = await database.transaction(async (sql) => {
    // If the database goes back to before this key, its version must differ from any that had the key.
    await changeOrganisation(sql, org);
    const { nowMs } = await readHead(sql, org);
    await sql.query(
      `INSERT INTO api_keys (org, id, name, secret_hash, scopes, cost_per_minute, expires_ms, created_ms)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
      [org, id, name, hashOf(secret), scopes, costPerMinute, expiresAt, nowMs],
    );
    return nowMs;
  });
  const key = { id, name, scopes, costPerMinute, createdAt, expiresAt, revokedAt: null, lastUsedAt: null };
  return { key, secret };
}

/** The key with this secret, even if revoked or expired, and its organisation's version as of the same read. */
export async function findApiKey(
  sql: Sql,
  secret: string,
): Promise<{ org: number; version: number; key: ApiKey } | undefined> {
  const org = Number(SECRET.exec(secret)?.[1]);
  if (!org) return undefined;
  const [row] = await sql.query<ApiKey & { version: number }>(
    `SELECT ${COLUMNS}, o.version FROM ${KEYS} JOIN organisations o ON o.org = $1 AND o.org = k.org
     WHERE k.org = $1 AND k.secret_hash = $2`,
    [org, hashOf(secret)],
  );
  if (!row) return undefined;
  const { version, ...key } = row;
  return { org, version, key };
}

export function listApiKeys(sql: Sql, org: number): Promise<ApiKey[]> {
  return sql.query(`SELECT ${COLUMNS} FROM ${KEYS} WHERE k.org = $1 ORDER BY k.created_ms, k.id`, [org]);
}

export async function hasApiKeys(sql: Sql): Promise<boolean> {
  return (await sql.query('SELECT 1 FROM api_keys LIMIT 1')).length > 0;
}

/** Every server refuses the key from its next request on. Revoking it again changes nothing. */
export function revokeApiKey(database: Database, org: number, id: string): Promise<ApiKey> {
  return database.transaction(async (sql) => {
    await changeOrganisation(sql, org);
    const { nowMs } = await readHead(sql, org);
    await sql.query('UPDATE api_keys SET revoked_ms = $3 WHERE org = $1 AND id = $2 AND revoked_ms IS NULL', [
      org,
      id,
      nowMs,
    ]);
    const [key] = await sql.query<ApiKey>(`SELECT ${COLUMNS} FROM ${KEYS} WHERE k.org = $1 AND k.id = $2`, [
      org,
      id,
    ]);
    if (key) return key;
    const given = SECRET.test(id) ? 'a secret' : shown(id);
    throw badInput(
      `id: ${given} is not the id of one of this organisation's API keys; list them to find it.`,
    );
  });
}

export const hashOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();

function checkRequest({ name, scopes, costPerMinute, expiresAt }: KeyRequest): void {
  try {
    VALUE_READERS.id(name);
  } catch (error) {
    throw located(error, 'name');
  }
  const unknown = scopes.find((scope) => !SCOPES.includes(scope));
  if (scopes.length === 0 || unknown !== undefined) {
    const problem = unknown === undefined ? 'none is given' : `${shown(unknown)} is not a scope`;
    throw badInput(`scopes: ${problem}; give one or more of ${SCOPES.join(', ')}.`);
  }
  if (costPerMinute !== undefined && costPerMinute < 1) {
    throw badInput(`costPerMinute: ${costPerMinute} would allow no request; give 1 or more.`);
  }
  if (expiresAt !== undefined && expiresAt <= Date.now()) {
    throw badInput(`expiresAt: ${formatInstant(expiresAt)} has passed; give an instant in the future.`);
  }
}
