import { graphql, parse, subscribe } from 'graphql';
import { DEFAULT_LIMITS } from '../../src/engine/limits.js';
import { eventFromInput } from '../../src/engine/log/event-input.js';
import { formatMark } from '../../src/engine/log/mark.js';
import { build } from '../../src/jobs/builder.js';
import { Cache } from '../../src/loaders/cache.js';
import { Ledgers } from '../../src/loaders/ledger.js';
import { schema } from '../../src/resolvers/schema.js';
import { ensureOrganisation } from '../../src/store/organisations.js';
import { createTestDatabase } from './database.js';

/** Gives a test file one database, and returns a function that makes a new, empty organisation in it. */
export function useWorlds() {
  let database;
  let count = 0;
  beforeAll(async () => (database = await createTestDatabase()));
  afterAll(() => database.close());
  return async (options) =>
    new World(database, (await ensureOrganisation(database, `org-${++count}`)).org, options);
}

let nextId = 0;

/** One organisation as one server sees it, through the real schema and PostgreSQL but no HTTP. */
export class World {
  constructor(database, org, { cacheBytes, limits, scopes = ['ADMIN'] } = {}) {
    this.database = database;
    this.org = org;
    this.scopes = scopes;
    this.limits = { ...DEFAULT_LIMITS, ...limits };
    this.cache = new Cache(cacheBytes);
    this.ledger = new Ledgers(database, this.cache).of(org);
  }

  /** Another server on the same log, with nothing cached. */
  another(options) {
    return new World(this.database, this.org, options);
  }

  /** Records `EventInput`s, giving an id to any that has none, and returns the mark as text. */
  async record(...inputs) {
    const events = inputs.flat().map((input) => eventFromInput({ id: `auto-${++nextId}`, ...input }));
    return formatMark((await this.ledger.record(events)).mark);
  }

  /** Runs the builder until it has caught up. */
  build(options) {
    return build(this.database, this.org, options);
  }

  /** The whole response, as JSON would carry it. */
  async post(source, variableValues) {
    return plain(await graphql({ schema, source, variableValues, contextValue: await this.context() }));
  }

  /** The response's data; throws its first error. */
  async ask(source, variables) {
    const { data, errors } = await graphql({
      schema,
      source,
      variableValues: variables,
      contextValue: await this.context(),
    });
    if (errors) throw errors[0].originalError ?? errors[0];
    return plain(data);
  }

  /** The code and message of the response's first error. */
  async refusal(source, variables) {
    const [{ message, extensions }] = (await this.post(source, variables)).errors;
    return `${extensions?.code}: ${message}`;
  }

  /** `next()` gives the next value of the subscription's one field. */
  async subscribe(source, variableValues) {
    const stream = await subscribe({
      schema,
      document: parse(source),
      variableValues,
      contextValue: await this.context(),
    });
    if (stream.errors) throw stream.errors[0];
    return {
      next: async () => Object.values(plain((await stream.next()).value.data))[0],
      close: () => stream.return(),
    };
  }

  async context() {
    const { ledger, limits, scopes } = this;
    return { ledger, limits, view: await ledger.pin(), caller: { id: 'test', scopes } };
  }
}

const plain = (value) => JSON.parse(JSON.stringify(value));
