import { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { handleProtocols } from 'graphql-ws';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Services } from '../services.js';
import { Connection } from './connection.js';

const MOST_SOCKETS = 20_000;
/** How long a quiet socket can outlive its key. */
const RECHECK_MS = 250;
/** A client that has not answered one ping by the next is gone. */
const PING_MS = 30_000;
const GOING_AWAY = 1001;
const GOODBYE_MS = 1000;
const FULL = 'HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\n\r\n';

/**
 * Node takes every request that offers an upgrade away from the HTTP routes. Java's client and `curl --http2`
 * offer HTTP/2 on ordinary requests, and must get ordinary answers.
 */
export class UpgradesOnlyToWebSocket extends IncomingMessage {
  declare private offered?: boolean;

  get upgrade(): boolean {
    return (
      !!this.offered && (this.method === 'CONNECT' || this.headers.upgrade?.toLowerCase() === 'websocket')
    );
  }

  set upgrade(offered: boolean) {
    this.offered = offered;
  }
}

/** GraphQL over WebSocket, with the graphql-ws protocol, at /graphql. */
export function socketRoute(app: FastifyInstance, services: Services): void {
  const maxPayload = services.gateway.limits.requestBytes;
  const server = new WebSocketServer({
    noServer: true,
    path: '/graphql',
    clientTracking: false,
    maxPayload,
    handleProtocols,
  });
  const connections = new Map<WebSocket, Connection>();
  const silent = new WeakSet<WebSocket>();

  app.server.on('upgrade', (request, raw, head) => {
    if (connections.size >= MOST_SOCKETS)
      return void raw.on('error', () => {}).end(FULL, () => raw.destroy());
    server.handleUpgrade(request, raw, head, (socket) => {
      connections.set(socket, new Connection(socket, request, services));
      socket.on('pong', () => silent.delete(socket)).on('close', () => connections.delete(socket));
    });
  });

  const rechecks = setInterval(() => connections.forEach((connection) => connection.recheck()), RECHECK_MS);
  const pings = setInterval(() => {
    for (const socket of connections.keys()) {
      if (silent.has(socket)) socket.terminate();
      else socket.ping();
      silent.add(socket);
    }
  }, PING_MS);
  for (const timer of [rechecks, pings]) timer.unref();
  services.metrics.gauge('tidemark_sockets', 'Open WebSockets.', () => connections.size);

  app.addHook('preClose', (done) => {
    for (const timer of [rechecks, pings]) clearInterval(timer);
    server.close();
    for (const { outlet } of connections.values()) outlet.close(GOING_AWAY, 'The server is stopping.');
    setTimeout(() => connections.forEach((_, socket) => socket.terminate()), GOODBYE_MS).unref();
    done();
  });
}
