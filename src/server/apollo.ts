import {
  ApolloServer,
  HeaderMap,
  type ApolloServerPlugin,
  type HTTPGraphQLRequest,
  type HTTPGraphQLResponse,
} from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import type { Logger } from 'pino';
import type { Limits } from '../engine/limits.js';
import type { MaybeAsync } from '../engine/maybe-async.js';
import { schema } from '../resolvers/schema.js';
import { cutShort, shapeError } from './errors.js';
import type { Answer } from './gateway.js';
import { explainLiteral } from './operations/bad-values.js';
import { checkSize } from './operations/check-size.js';
import { KnownOperations } from './operations/known-operations.js';
import { Operation } from './operations/operation.js';
import type { Variables } from './operations/variables.js';

type Run = (operation: Operation, variables: Variables | undefined) => MaybeAsync<void>;

interface Call {
  readonly org: number;
  readonly run: Run;
}

/** Apollo Server, which reads, validates and reports on every operation before it may run. */
export class Apollo {
  readonly known: KnownOperations;
  private readonly server: ApolloServer<Call>;

  constructor(
    private readonly limits: Limits,
    logger: Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>,
  ) {
    this.known = new KnownOperations(limits);
    const nothing = () => Promise.resolve(undefined);
    this.server = new ApolloServer<Call>({
      schema,
      logger,
      introspection: true,
      includeStacktraceInErrorResponses: false,
      stopOnTerminationSignals: false,
      // A browser never adds an API key to a request by itself, so there is no request to forge.
      csrfPrevention: false,
      // `known` keeps both documents and persisted queries, the latter apart for each organisation.
      documentStore: null,
      persistedQueries: { cache: { get: nothing, set: nothing, delete: nothing } },
      validationOptions: { maxErrors: 20 },
      plugins: [
        ApolloServerPluginCacheControlDisabled(),
        ApolloServerPluginLandingPageDisabled(),
        ApolloServerPluginSchemaReportingDisabled(),
        ApolloServerPluginUsageReportingDisabled(),
        handOver(this.known),
      ],
    });
  }

  start(): Promise<void> {
    return this.server.start();
  }

  stop(): Promise<void> {
    return this.server.stop();
  }

  /** `run` is called if the request holds a valid operation. */
  answerHttp(request: HTTPGraphQLRequest, query: unknown, call: Call): Promise<HTTPGraphQLResponse> {
    if (typeof query === 'string') checkSize(query, this.limits);
    return this.server.executeHTTPGraphQLRequest({
      httpGraphQLRequest: request,
      context: () => Promise.resolve(call),
    });
  }

  /** For a transport other than HTTP: the operation, or the answer that says why there is none. */
  async accept(org: number, query: string, operationName?: string): Promise<Operation | Answer> {
    let accepted = this.known.find(query, operationName);
    if (accepted) return accepted;
    checkSize(query, this.limits);
    const run: Run = (operation) => void (accepted = operation);
    const { body } = await this.server.executeOperation(
      { query, operationName },
      { contextValue: { org, run } },
    );
    return accepted ?? { errors: body.kind === 'single' ? body.singleResult.errors : undefined };
  }
}

function handOver(known: KnownOperations): ApolloServerPlugin<Call> {
  const listener: Awaited<ReturnType<Required<ApolloServerPlugin<Call>>['requestDidStart']>> = {
    async responseForOperation({ contextValue, document, operation, request, source, queryHash }) {
      if (!operation) return null;
      if (request.extensions?.persistedQuery) known.persist(contextValue.org, queryHash!, source);
      const accepted = known.learn(source, request.operationName, document, operation);
      await contextValue.run(accepted, request.variables);
      return { http: { headers: new HeaderMap() }, body: { kind: 'single', singleResult: {} } };
    },
    willSendResponse({ document, errors, response: { body } }) {
      if (errors && body.kind === 'single') {
        body.singleResult.errors = body.singleResult.errors!.map((formatted, index) => {
          const explained = document && explainLiteral(document, errors[index]);
          return explained ? shapeError(explained) : { ...formatted, message: cutShort(formatted.message) };
        });
      }
      return Promise.resolve();
    },
  };
  return { requestDidStart: () => Promise.resolve(listener) };
}
