import { isUtf8 } from 'node:buffer';
import { HeaderMap } from '@apollo/server';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { badInput, overLimit, Refusal } from '../engine/refusal.js';
import type { Apollo, Parameters } from './apollo.js';
import { httpHeadOf, INTERNAL } from './errors.js';
import type { Answer, Gateway } from './gateway.js';
import type { Authenticate, Session } from './keys/keyring.js';
import { JSON_TYPE, mediaTypeFor } from './media-type.js';
import type { Metrics } from './metrics.js';
import type { Operation } from './operations/operation.js';
import type { Variables } from './operations/price.js';

/** A body longer than this is not even read until its key is proven. */
const SMALL_BODY_BYTES = 64 * 1024;
const MOST_REQUESTS = 10_000;
/** How many requests of the greatest size may be in memory at once. */
const MOST_FULL_BODIES = 8;

export interface GraphqlServices {
  readonly apollo: Apollo;
  readonly gateway: Gateway;
  readonly authenticate: Authenticate;
  readonly metrics: Metrics;
}

/** GraphQL over HTTP. A request for a known operation goes straight to the gateway, and any other to Apollo. */
export function graphqlRoute(
  app: FastifyInstance,
  { apollo, gateway, authenticate, metrics }: GraphqlServices,
): void {
  const { requestBytes } = gateway.limits;
  let requests = 0;
  let largeBytes = 0;

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  app.setErrorHandler((error: Error & { statusCode?: number }, _, reply) => {
    const { statusCode } = error;
    if (statusCode === 413) return fail(reply, tooLarge(), 413);
    if (statusCode === 415)
      return fail(reply, badInput('Send JSON, with "Content-Type: application/json".'), 415);
    fail(reply, statusCode && statusCode < 500 ? badInput(error.message) : error);
  });
  app.route({
    method: ['GET', 'POST'],
    url: '/graphql',
    bodyLimit: requestBytes,
    exposeHeadRoute: false,
    onRequest({ headers }, reply, done) {
      if (requests >= MOST_REQUESTS) return done(overloaded());
      const bytes = headers['transfer-encoding']
        ? SMALL_BODY_BYTES + 1
        : Number(headers['content-length'] ?? 0);
      if (bytes <= SMALL_BODY_BYTES) return done();
      authenticate(headers.authorization).then(() => done(reserve(bytes, reply)), done);
    },
    handler(request, reply) {
      const startMs = performance.now();
      requests += 1;
      authenticate(request.headers.authorization)
        .then((session) => serve(request, reply, session, startMs))
        .then(leave, (error) => {
          leave();
          fail(reply, error);
        });
    },
  });

  function leave(): void {
    requests -= 1;
  }

  function reserve(bytes: number, reply: FastifyReply): Error | undefined {
    if (bytes > requestBytes || reply.raw.destroyed) return undefined;
    if (largeBytes + bytes > MOST_FULL_BODIES * Math.max(requestBytes, SMALL_BODY_BYTES)) return overloaded();
    largeBytes += bytes;
    reply.raw.once('close', () => (largeBytes -= bytes));
  }

  function serve(
    request: FastifyRequest,
    reply: FastifyReply,
    session: Session,
    startMs: number,
  ): Promise<void> | void {
    const parameters = request.method === 'GET' ? fromSearch(request.query) : fromBody(request.body);
    const { variables, extensions } = parameters;
    const name = parameters.operationName ?? undefined;
    const query = parameters.query ?? persistedQuery(session, parameters);
    const isUsual =
      typeof query === 'string' &&
      (name === undefined || typeof name === 'string') &&
      isObjectOrNothing(variables) &&
      isObjectOrNothing(extensions) &&
      !(extensions?.persistedQuery && parameters.query != null) &&
      mediaTypeFor(request.headers.accept) !== undefined;
    const operation = isUsual ? apollo.known.find(query, name) : undefined;
    if (!operation || (request.method === 'GET' && operation.type !== 'query')) {
      return askApollo(request, reply, session, { ...parameters, query }, startMs);
    }
    const answer = run(session, operation, (variables ?? undefined) as Variables | undefined);
    if (answer instanceof Promise) return answer.then((done) => finish(reply, operation, done, startMs));
    finish(reply, operation, answer, startMs);
  }

  function persistedQuery({ ledger }: Session, { extensions }: Parameters): string | undefined {
    const { version, sha256Hash } = extensions?.persistedQuery ?? {};
    return version === 1 && typeof sha256Hash === 'string'
      ? apollo.known.persistedQuery(ledger.org, sha256Hash)
      : undefined;
  }

  function run(session: Session, operation: Operation, variables: Variables | undefined) {
    if (operation.type !== 'subscription') return gateway.run(session, operation, variables);
    return gateway.refuse(
      badInput('A subscription needs a WebSocket to /graphql, with the graphql-ws protocol.'),
    );
  }

  function finish(reply: FastifyReply, operation: Operation, answer: Answer, startMs: number): void {
    send(reply, answer);
    metrics.observe(operation, startMs);
  }

  async function askApollo(
    request: FastifyRequest,
    reply: FastifyReply,
    session: Session,
    parameters: Parameters,
    startMs: number,
  ) {
    const { method, headers } = request;
    const search = new URLSearchParams(method === 'GET' ? request.url.split('?').slice(1).join('?') : '');
    if (method === 'GET' && typeof parameters.query === 'string') search.set('query', parameters.query);
    let ran: { operation: Operation; answer: Answer } | undefined;
    const response = await apollo.answerHttp(
      {
        method,
        search: search.toString(),
        body: parameters,
        headers: new HeaderMap([['accept', headers.accept ?? '*/*']]),
      },
      parameters.query,
      {
        org: session.ledger.org,
        run: async (operation, variables) =>
          (ran = { operation, answer: await run(session, operation, variables) }).answer,
      },
    );
    if (response.body.kind !== 'complete') throw new Error('Apollo answered in parts.');
    if (ran) {
      metrics.observe(ran.operation, startMs);
      return write(reply, ran.answer, response.body.string);
    }
    const allow = response.headers.get('allow');
    if (allow) reply.header('allow', allow);
    const answer = JSON.parse(response.body.string) as Answer;
    const isAboutHttp = response.status !== 400 || answer.errors?.[0].extensions?.code === 'BAD_REQUEST';
    send(reply, answer, isAboutHttp ? (response.status ?? 200) : undefined);
  }

  function fail(reply: FastifyReply, error: unknown, status?: number): void {
    const isMalformed = error instanceof Refusal && error.code === 'BAD_USER_INPUT';
    send(reply, gateway.refuse(error), status ?? (isMalformed ? 400 : undefined));
  }

  function send(reply: FastifyReply, answer: Answer, status?: number): void {
    write(reply, answer, JSON.stringify(answer), status);
  }

  function write(reply: FastifyReply, answer: Answer, body: string, status?: number): void {
    const { accept } = reply.request.headers;
    const head = answer.errors && httpHeadOf(answer.errors);
    if (answer.errors) metrics.countErrors(answer.errors);
    if (head) reply.headers(head.headers);
    reply.code(status ?? head?.status ?? statusOf(answer, accept));
    reply
      .header('content-type', mediaTypeFor(accept) ?? JSON_TYPE)
      .header('cache-control', 'private, no-store');
    void reply.send(body);
  }

  const tooLarge = () => overLimit('The request has too many bytes', requestBytes);
}

/** A client that accepts only application/json learns of a bad query from the body, as the HTTP spec has it. */
function statusOf({ data, errors }: Answer, accept: string | undefined): number {
  if (data !== undefined) return 200;
  if (errors?.[0].extensions?.code === INTERNAL) return 500;
  return accept?.startsWith('application/json') && !accept.includes(',') ? 200 : 400;
}

function fromBody(body: unknown): Parameters {
  if (!Buffer.isBuffer(body))
    throw badInput('The request has no body; send JSON, such as {"query": "{ viewer { name } }"}.');
  if (!isUtf8(body)) throw badInput('The body is not UTF-8.');
  const parameters = readJson(body.toString(), 'The body');
  if (parameters !== null && isObjectOrNothing(parameters)) return parameters as Parameters;
  throw badInput('The body is not a JSON object; send one operation in each request.');
}

function fromSearch(search: unknown): Parameters {
  const { query, operationName, variables, extensions } = search as Record<string, string | undefined>;
  return {
    query,
    operationName,
    variables: variables && readJson(variables, 'variables'),
    extensions: (extensions && readJson(extensions, 'extensions')) as Parameters['extensions'],
  };
}

function readJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`${what} is not JSON: ${(error as Error).message}.`);
  }
}

const isObjectOrNothing = (value: unknown) =>
  value == null || (typeof value === 'object' && !Array.isArray(value));

const overloaded = () =>
  new Refusal('UNAVAILABLE', 'The server has too many requests in hand; try again shortly.');
