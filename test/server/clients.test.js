import { createHash } from 'node:crypto';
import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
import { PersistedQueryLink } from '@apollo/client/link/persisted-queries';
import { codegen } from '@graphql-codegen/core';
import * as operations from '@graphql-codegen/typescript-operations';
import { buildClientSchema, getIntrospectionQuery, parse, printSchema } from 'graphql';
import { startTestServer } from '../support/server.js';

const STOCK = 'query Stock($sku: ID!, $at: Instant) { inventory(sku: $sku, at: $at) { sku at available } }';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

let server;
beforeAll(async () => {
  server = await startTestServer();
  await server.record({ stockMove: { sku: 'tea', at: '2026-01-01T00:00:00Z', quantity: 5 } });
});
afterAll(() => server.close());

test.each(['POST', 'GET'])('Apollo Client sends a query once, and then its hash by %s', async (method) => {
  const sent = [];
  const http = new HttpLink({
    uri: `${server.url}/graphql`,
    headers: { authorization: `Bearer ${server.secret}` },
    fetch(url, init) {
      sent.push(`${init.method} ${`${url}${init.body}`.includes('inventory') ? 'text' : 'hash'}`);
      return fetch(url, init);
    },
  });
  const link = new PersistedQueryLink({ sha256, useGETForHashedQueries: method === 'GET' }).concat(http);
  const client = new ApolloClient({ link, cache: new InMemoryCache() });
  const query = gql(STOCK.replace('Stock', `StockBy${method}`));
  const available = [];
  for (const sku of ['tea', 'coffee', 'milk'])
    available.push((await client.query({ query, variables: { sku } })).data.inventory.available);
  client.stop();
  expect(available).toEqual([5, 0, 0]);
  expect(sent).toEqual([`${method} hash`, 'POST text', `${method} hash`, `${method} hash`]);
});

test("a persisted query is its organisation's own, and its hash must be true", async () => {
  const query = '{ inventory(sku: "unannounced") { sku } }';
  const extensions = { persistedQuery: { version: 1, sha256Hash: sha256(query) } };
  const outcome = async (client, body) => {
    const { data, errors } = await (await client.send({ ...body, extensions })).json();
    return data?.inventory.sku ?? errors[0].message;
  };
  expect(await outcome(server, { query: '{ inventory(sku: "forged") { sku } }' })).toMatch(
    /sha does not match/,
  );
  expect(await outcome(server, {})).toBe('PersistedQueryNotFound');
  expect([await outcome(server, { query }), await outcome(server, {})]).toEqual([
    'unannounced',
    'unannounced',
  ]);
  expect(await outcome(await server.newOrganisation(), {})).toBe('PersistedQueryNotFound');
});

test("GraphQL Code Generator types an operation from a partner's introspection", async () => {
  const partner = await server.withKey(['INVENTORY_READ']);
  const schemaAst = buildClientSchema(await partner.ask(getIntrospectionQuery()));
  const types = await codegen({
    filename: 'tidemark.ts',
    schema: parse(printSchema(schemaAst)),
    schemaAst,
    documents: [{ document: parse(STOCK) }],
    config: { scalars: { Instant: 'string', SafeInt: 'number' } },
    plugins: [{ operations: {} }],
    pluginMap: { operations },
  });
  expect(types).toMatch(/export type StockQuery = .*sku: string, at: string, available: number/);
});
