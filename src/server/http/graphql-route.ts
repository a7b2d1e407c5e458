import { HeaderMap } from '@apollo/server';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { after, type MaybeAsync } from '../../engine/maybe-async.js';
import { badInput } from '../../engine/refusal.js';
import type { Answer } from '../gateway.js';
import type { Session } from '../keys/keyring.js';
import type { Operation } from '../operations/operation.js';
import type { Variables } from '../operations/variables.js';
import type { Services } from '../services.js';
import { BodyReader, overloaded } from './body-reader.js';
import { mediaTypeFor } from './media-type.js';
import { fromBody, fromSearch, isUsual, persistedHash, type Parameters } from './parameters.js';
import { sendAnswer } from './send-answer.js';
import { sendError } from './send-error.js';

const MOST_REQUESTS = 10_000;

interface Exchange {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  readonly session: Session;
  readonly startMs: number;
}

/** GraphQL over HTTP. A request for a known operation goes straight to the gateway, and any other to Apollo. */
export function graphqlRoute(app: FastifyInstance, services: Services): void {
  const { apollo, gateway, authenticate, metrics } = services;
  const bodies = new BodyReader(gateway.limits.requestBytes);
  let requests = 0;

  // The first hook takes the request over, so that no body is read before its key is proven.
  app.route({ method: ['GET', 'POST'], url: '/graphql', exposeHeadRoute: false, onRequest, handler() {} });

  function onRequest(request: FastifyRequest, reply: FastifyReply): void {
    reply.hijack();
    if (requests >= MOST_REQUESTS) return sendError(services, reply, overloaded());
    requests += 1;
    const startMs = performance.now();
    authenticate(request.raw.headers.authorization)
      .then((session) => read({ request, reply, session, startMs }))
      .then(leave, (error) => {
        leave();
        sendError(services, reply, error);
      });
  }

  function leave(): void {
    requests -= 1;
  }

  function read(exchange: Exchange): MaybeAsync<void> {
    const { raw, query } = exchange.request;
    if (raw.method === 'GET') return serve(exchange, fromSearch(query));
    const body = bodies.take(raw);
    if (body) return serve(exchange, fromBody(body));
    return bodies.gather(raw, async (whole) => {
      // While the body was on its way, the log may have grown and the key may have been revoked.
      const session = await authenticate(raw.headers.authorization);
      await bodies.turnFor(whole);
      return serve({ ...exchange, session }, fromBody(whole));
    });
  }

  function serve(exchange: Exchange, parameters: Parameters): MaybeAsync<void> {
    const { request, session } = exchange;
    const hash = parameters.query == null ? persistedHash(parameters) : undefined;
    const query = hash ? apollo.known.persistedQuery(session.ledger.org, hash) : parameters.query;
    const slowly = () => askApollo(exchange, { ...parameters, query });
    if (typeof query !== 'string' || !isUsual(parameters) || !mediaTypeFor(request.raw.headers.accept))
      return slowly();

    const name = parameters.operationName ?? undefined;
    const variables = parameters.variables ?? undefined;
    const known = apollo.known.find(query, name);
    const alike = known ? undefined : apollo.known.findAlike(query, name);
    const operation = known ?? alike?.template.operation;
    if (!operation || (request.method === 'GET' && operation.type !== 'query')) return slowly();
    if (!alike)
      return after(run(session, operation, variables), (answer) => finish(exchange, answer, operation));

    const { template, split } = alike;
    return after(run(session, operation, template.variables(split, variables)), (answer) =>
      // Nothing has run, and the fault must be shown in the query as it was written.
      answer.data === undefined && answer.errors?.[0].extensions?.code === 'BAD_USER_INPUT'
        ? slowly()
        : finish(exchange, template.relocate(answer, split), operation),
    );
  }

  function run(session: Session, operation: Operation, variables: Variables | undefined): MaybeAsync<Answer> {
    if (operation.type !== 'subscription') return gateway.run(session, operation, variables);
    return gateway.refuse(
      badInput('A subscription needs a WebSocket to /graphql, with the graphql-ws protocol.'),
    );
  }

  async function askApollo(exchange: Exchange, parameters: Parameters): Promise<void> {
    const { request, reply, session } = exchange;
    const { method, headers, url } = request;
    const search = new URLSearchParams(method === 'GET' ? url.replace(/^[^?]*/, '') : '');
    if (method === 'GET' && typeof parameters.query === 'string') search.set('query', parameters.query);
    const accept = new HeaderMap([['accept', headers.accept || '*/*']]);
    let ran: { operation: Operation; answer: Answer } | undefined;
    const response = await apollo.answerHttp(
      { method, search: search.toString(), body: parameters, headers: accept },
      parameters.query,
      {
        org: session.ledger.org,
        // The answer is kept here, so that Apollo does not spend time writing it out too.
        run: async (operation, variables) =>
          void (ran = { operation, answer: await run(session, operation, variables) }),
      },
    );
    if (ran) return finish(exchange, ran.answer, ran.operation);

    const allow = response.headers.get('allow');
    if (allow) reply.header('allow', allow);
    const answer = JSON.parse((response.body as { string: string }).string) as Answer;
    const isAboutHttp = response.status !== 400 || answer.errors?.[0].extensions?.code === 'BAD_REQUEST';
    finish(exchange, answer, undefined, isAboutHttp ? (response.status ?? 200) : undefined);
  }

  function finish(
    { reply, startMs }: Exchange,
    answer: Answer,
    operation?: Operation,
    status?: number,
  ): void {
    sendAnswer(reply, answer, status);
    if (operation) metrics.observe(operation, startMs);
    if (answer.errors) metrics.countErrors(answer.errors);
  }
}
