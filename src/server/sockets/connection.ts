import type { IncomingMessage } from 'node:http';
import { GraphQLError, type ExecutionArgs } from 'graphql';
import { CloseCode, makeServer, type SubscribePayload } from 'graphql-ws';
import type { WebSocket } from 'ws';
import { overLimit, Refusal } from '../../engine/refusal.js';
import { schema } from '../../resolvers/schema.js';
import type { Answer, Feed } from '../gateway.js';
import type { Session } from '../keys/keyring.js';
import { Operation } from '../operations/operation.js';
import type { Services } from '../services.js';
import { Outlet } from './outlet.js';

/** What a client may send before its key is proven. */
const UNPROVEN_BYTES = 64 * 1024;
const TRY_AGAIN_LATER = 1013;

/** graphql-ws keeps to the protocol. `Connection.start` does the work, and hands the outcome on as the context. */
const protocol = makeServer<Record<string, unknown>, Connection>({
  onConnect: ({ extra, connectionParams }) => extra.prove(connectionParams),
  onSubscribe: ({ extra, subscriptions }, _, payload) =>
    extra.start(payload, Object.keys(subscriptions).length),
  execute: ({ contextValue }) => contextValue as never,
  subscribe: ({ contextValue }) => contextValue as never,
  onNext: (_context, _id, _payload, _args, answer) => answer,
  onError: ({ extra }, _id, _payload, [{ originalError }]) =>
    originalError && extra.streamFailed(originalError),
});

/** One WebSocket. Each of its operations passes the same guards as an HTTP request. */
export class Connection {
  readonly outlet: Outlet;
  private authorization: unknown;
  private session?: Session;
  private endStreams?: () => Promise<void>;

  constructor(
    socket: WebSocket,
    { headers, socket: raw }: IncomingMessage,
    private readonly services: Services,
  ) {
    this.authorization = headers.authorization;
    const end = () => {
      const { endStreams } = this;
      this.endStreams = undefined;
      endStreams?.().catch((error) => services.gateway.refuse(error));
    };
    this.outlet = new Outlet(socket, raw, (tooSlow) => {
      if (tooSlow) services.metrics.slowSockets.inc();
      end();
    });
    this.endStreams = protocol.opened(
      {
        protocol: socket.protocol,
        send: (message) => this.outlet.send(message),
        close: (code, reason) => this.outlet.close(code, reason),
        onMessage: (handle) =>
          socket.on('message', (data: Buffer) => {
            if (socket.readyState !== socket.OPEN) return;
            handle(data.toString()).catch(() =>
              this.outlet.close(CloseCode.BadRequest, 'Invalid message received'),
            );
          }),
      },
      this,
    );
    // `ws` closes the socket itself after an error, such as a message past the limit.
    socket.on('close', end).on('error', end);
    const guard = () => {
      if (this.session) raw.off('data', guard);
      else if (raw.bytesRead > UNPROVEN_BYTES) socket.terminate();
    };
    raw.on('data', guard);
  }

  async prove(parameters: Readonly<Record<string, unknown>> = {}): Promise<boolean> {
    this.authorization = parameters.authorization ?? parameters.Authorization ?? this.authorization;
    try {
      await this.renew();
      return true;
    } catch (error) {
      this.outlet.close(TRY_AGAIN_LATER, this.services.gateway.refuse(error).errors[0].message);
      return false;
    }
  }

  /** Closes the socket if its key no longer holds. An outage is left for its streams to report. */
  recheck(): void {
    if (this.session && this.endStreams) this.renew().catch(() => {});
  }

  async start(payload: SubscribePayload, underWay: number): Promise<ExecutionArgs | GraphQLError[]> {
    const { apollo, gateway, metrics } = this.services;
    const startMs = performance.now();
    const variables = payload.variables ?? undefined;
    try {
      const { subscriptions } = gateway.limits;
      if (underWay > subscriptions)
        throw overLimit('This socket has too many operations under way', subscriptions);
      const session = await this.renew();
      const operation = await apollo.accept(
        session.ledger.org,
        payload.query,
        payload.operationName ?? undefined,
      );
      if (!(operation instanceof Operation)) return this.errorsOf(operation);

      const done = await (operation.type === 'subscription'
        ? gateway.subscribe(session, operation, variables)
        : gateway.run(session, operation, variables));
      metrics.observe(operation, startMs);
      if (!('next' in done) && done.data === undefined) return this.errorsOf(done);
      const contextValue = 'next' in done ? this.answersOf(done) : done;
      return { schema, document: operation.document, operationName: payload.operationName, contextValue };
    } catch (error) {
      return this.errorsOf(gateway.refuse(error));
    }
  }

  streamFailed(error: Error) {
    return this.services.gateway.refuse(error, this.session?.ledger).errors;
  }

  /** What graphql-ws sends in an `error` message, for an answer with no data. */
  private errorsOf({ errors = [] }: Answer): GraphQLError[] {
    this.services.metrics.countErrors(errors);
    return errors.map((error) => Object.assign(new GraphQLError(error.message), { toJSON: () => error }));
  }

  private answersOf(feed: Feed): AsyncIterableIterator<Answer> {
    const stop = () => feed.close().then(() => ({ done: true, value: undefined }) as const);
    return {
      next: async () => {
        try {
          const step = await feed.next();
          if (step.done) return await stop();
          // The stream's own read of the head shows a revocation, so nothing recorded after one is sent.
          const { ledger, view, caller } = this.session!;
          const mayHaveExpired = caller.expiresAt !== null && caller.expiresAt <= Date.now();
          if (ledger.version !== view.profile.version || mayHaveExpired) await this.renew();
          return { value: await feed.answer(step.value) };
        } catch (error) {
          await stop();
          throw error;
        }
      },
      return: stop,
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  private async renew(): Promise<Session> {
    try {
      return (this.session = await this.services.authenticate(this.authorization));
    } catch (error) {
      if (error instanceof Refusal && error.code === 'UNAUTHENTICATED')
        this.outlet.close(CloseCode.Forbidden, error.message);
      throw error;
    }
  }
}
