import { timingSafeEqual } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { badInput, Refusal } from '../../engine/refusal.js';
import { formatInstant, MINUTE_MS } from '../../engine/time/instant.js';
import type { Ledger, Ledgers } from '../../loaders/ledger.js';
import type { View } from '../../loaders/view.js';
import { readUsage } from '../../store/api-key-usage.js';
import { findApiKey, hashOf, type ApiKey } from '../../store/api-keys.js';
import { DEFAULT_ORGANISATION, findOrganisation, readHead } from '../../store/organisations.js';
import { Meter } from './meter.js';
import { shareUsage } from './share-usage.js';

const MOST_KEYS = 10_000;
/** Unknown secrets each cost a read, so only this many may wait for the database at once. */
const MOST_LOOKUPS = 500;
const SHARE_MS = 200;
const SHORTEST_ADMIN_KEY = 24;

/** A proven key, and the log as it stood just after the request arrived. */
export interface Session {
  readonly caller: ApiKey;
  readonly ledger: Ledger;
  readonly view: View;
  readonly meter: Meter;
}

/** Takes the value of an Authorization header, and rejects with UNAUTHENTICATED. */
export type Authenticate = (authorization: unknown) => Promise<Session>;

interface Held {
  readonly ledger: Ledger;
  readonly meter: Meter;
  key: ApiKey;
  /** The organisation's version at which `key` was read. */
  version: number;
  pinned?: Promise<View>;
  session?: Promise<Session>;
  idleMs: number;
}

/**
 * Turns secrets into sessions. A key is read once, and trusted while its organisation's version is the same.
 * That version comes with the read of the log's head, which each request waits for anyway.
 */
export class Keyring {
  private readonly held = new LRUCache<string, Held>({ max: MOST_KEYS });
  private readonly lookups = new Map<string, Promise<void>>();
  private timer?: NodeJS.Timeout;
  private sharing?: Promise<void>;

  constructor(
    private readonly ledgers: Ledgers,
    private readonly onError: (error: unknown) => void,
    /** A secret that is an admin key of the default organisation. */
    private readonly adminKey?: string,
  ) {
    if (adminKey === undefined || (adminKey.length >= SHORTEST_ADMIN_KEY && /^[!-~]+$/.test(adminKey)))
      return;
    throw badInput(
      `TIDEMARK_ADMIN_KEY must be ${SHORTEST_ADMIN_KEY} or more ASCII characters with no space; ` +
        'make one with "openssl rand -hex 24".',
    );
  }

  readonly authenticate: Authenticate = (authorization) => {
    const secret = typeof authorization === 'string' ? secretOf(authorization) : undefined;
    if (!secret) return Promise.reject(refused('Send an API key, as "Authorization: Bearer <secret>".'));
    const held = this.held.get(secret);
    if (!held) return this.lookUp(secret).then(() => this.authenticate(authorization));

    // Requests that share a read of the head share the rest too.
    const pinned = held.ledger.pin();
    if (pinned !== held.pinned) {
      held.pinned = pinned;
      held.session = pinned.then((view) => this.sessionOf(held, secret, view));
    }
    return held.session!;
  };

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.sharing;
    await shareUsage(this.ledgers.database, this.meters(), true).catch(this.onError);
  }

  private sessionOf(held: Held, secret: string, view: View): Session | Promise<Session> {
    if (held.version === view.profile.version) return admit(held, view);
    return this.find(secret).then((found) => {
      if (found?.org === view.org)
        return admit(Object.assign(held, { key: found.key, version: found.version }), view);
      // The database was restored, and the key is gone or is now another organisation's.
      this.held.delete(secret);
      return this.authenticate(`Bearer ${secret}`);
    });
  }

  private async find(secret: string): ReturnType<typeof findApiKey> {
    const { database } = this.ledgers;
    if (!this.adminKey || !timingSafeEqual(hashOf(secret), hashOf(this.adminKey)))
      return findApiKey(database, secret);
    const org = await findOrganisation(database, DEFAULT_ORGANISATION);
    return { org, key: unstoredKey('TIDEMARK_ADMIN_KEY'), version: (await readHead(database, org)).version };
  }

  private lookUp(secret: string): Promise<void> {
    let lookup = this.lookups.get(secret);
    if (lookup) return lookup;
    if (this.lookups.size >= MOST_LOOKUPS) {
      return Promise.reject(
        new Refusal('UNAVAILABLE', 'Too many API keys are being checked; try again shortly.'),
      );
    }
    lookup = this.hold(secret).finally(() => this.lookups.delete(secret));
    this.lookups.set(secret, lookup);
    return lookup;
  }

  private async hold(secret: string): Promise<void> {
    const { ledgers } = this;
    const found = await this.find(secret);
    if (!found) throw refused('This API key is not known here.');
    const { org, key, version } = found;
    const meter = new Meter(org, key.id, key.costPerMinute);
    if (meter.budget !== null)
      for (const total of await readUsage(ledgers.database, org, [key.id])) meter.hear(total);
    this.held.set(secret, { ledger: ledgers.of(org), meter, key, version, idleMs: 0 });
    this.timer ??= setInterval(() => this.share(), SHARE_MS).unref();
  }

  /** A key left idle for a minute is let go, so that its next request starts from the shared total. */
  private share(): void {
    if (this.sharing) return;
    const meters = this.meters();
    for (const [secret, held] of [...this.held.entries()]) {
      if ((held.idleMs += SHARE_MS) > MINUTE_MS) this.held.delete(secret);
    }
    this.sharing = shareUsage(this.ledgers.database, meters)
      .catch(this.onError)
      .finally(() => (this.sharing = undefined));
  }

  private meters(): Meter[] {
    return [...this.held.values()].map(({ meter }) => meter);
  }
}

/** An admin key that lives in a process and not in the database. */
export function unstoredKey(name: string): ApiKey {
  const never = { costPerMinute: null, expiresAt: null, revokedAt: null, lastUsedAt: null };
  return { id: name, name, scopes: ['ADMIN'], createdAt: Math.floor(performance.timeOrigin), ...never };
}

function admit(held: Held, view: View): Session {
  const { key, ledger, meter } = held;
  if (key.revokedAt !== null) throw refused('This API key has been revoked.');
  if (key.expiresAt !== null && key.expiresAt <= view.clockMs) {
    throw refused(`This API key expired at ${formatInstant(key.expiresAt)}.`);
  }
  held.idleMs = 0;
  meter.touch(view.clockMs);
  return { caller: key, ledger, view, meter };
}

const secretOf = (header: string) => (/^bearer /i.test(header) ? header.slice(7).trim() : undefined);
const refused = (message: string) => new Refusal('UNAUTHENTICATED', message);
