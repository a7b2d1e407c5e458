import { startServer } from '../../src/server/server.js';
import { createApiKey } from '../../src/store/api-keys.js';
import { ensureOrganisation } from '../../src/store/organisations.js';
import { createTestDatabase } from './database.js';

export const ADMIN_KEY = 'test-admin-key-0123456789abcdef';

let count = 0;

/** Talks to a server over HTTP with one key. */
export class Client {
  constructor(url, secret = ADMIN_KEY) {
    this.url = url;
    this.secret = secret;
  }

  /** `fetch` of a path, with the key. */
  fetch(path, { headers, ...init } = {}) {
    const authorization = this.secret && { authorization: `Bearer ${this.secret}` };
    return fetch(this.url + path, { ...init, headers: { ...authorization, ...headers } });
  }

  /** Posts any JSON to /graphql. */
  send(body, headers) {
    const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    return this.fetch('/graphql', { ...init, body: JSON.stringify(body) });
  }

  /** The whole response, and its HTTP `status`. */
  async post(query, variables) {
    const response = await this.send({ query, variables });
    return { status: response.status, ...(await response.json()) };
  }

  /** The response's data; throws its first error. */
  async ask(query, variables) {
    const { data, errors } = await this.post(query, variables);
    if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
    return data;
  }

  /** The code and message of the response's first error. */
  async refusal(query, variables) {
    const { errors: [error] = [] } = await this.post(query, variables);
    return error && `${error.extensions.code}: ${error.message}`;
  }

  /** Records `EventInput`s, giving an id to any that has none, and returns the mark. */
  async record(...inputs) {
    const events = inputs.flat().map((input) => ({ id: `http-${process.pid}-${++count}`, ...input }));
    const mutation = 'mutation ($events: [EventInput!]!) { record(events: $events) { mark } }';
    return (await this.ask(mutation, { events })).record.mark;
  }

  /** A client with a new key of the same organisation, whose `id` it also has. */
  async withKey(scopes, { costPerMinute, expiresAt } = {}) {
    const { createApiKey: made } = await this.ask(
      `mutation ($scopes: [Scope!]!, $costPerMinute: Int, $expiresAt: Instant) {
        createApiKey(name: "test", scopes: $scopes, costPerMinute: $costPerMinute, expiresAt: $expiresAt) {
          secret key { id }
        }
      }`,
      { scopes, costPerMinute, expiresAt },
    );
    return Object.assign(new Client(this.url, made.secret), made.key);
  }
}

/**
 * A server in this process, on a real port, as a client with the default organisation's admin key. It has a
 * database of its own unless given one, and no background builder unless `builder` is true.
 */
export async function startTestServer({ database: given, ...options } = {}) {
  const database = given ?? (await createTestDatabase());
  const defaults = { port: 0, adminKey: ADMIN_KEY, logLevel: 'error', builder: false };
  const server = await startServer({ ...defaults, ...options, database });
  return Object.assign(new Client(server.url), {
    database,
    services: server.services,
    /** A client with an admin key of a new, empty organisation, whose `org` it also has. */
    async newOrganisation() {
      const { org } = await ensureOrganisation(database, `served-${++count}`);
      const { secret } = await createApiKey(database, org, { name: 'admin', scopes: ['ADMIN'] });
      return Object.assign(new Client(server.url, secret), { org });
    },
    async close() {
      await server.close();
      if (!given) await database.close();
    },
  });
}
