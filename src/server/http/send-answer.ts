import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { INTERNAL } from '../errors.js';
import type { Answer } from '../gateway.js';
import { JSON_TYPE, mediaTypeFor } from './media-type.js';

const STATUSES: Record<string, number | undefined> = {
  UNAUTHENTICATED: 401,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

/** An answer this long may not fit the socket's buffer, and is dropped if its client stops reading. */
const LARGE_ANSWER = 64 * 1024;
const STALLED_MS = 60_000;

/**
 * Requests that share a read of the head are answered one after another. Their small answers are written after
 * them all, because a trip through the kernel between each two pushes our code out of the processor's caches.
 */
const SMALL_ANSWER = 2048;
const AFTER_THE_GROUP = Promise.resolve();

/** Writes an answer straight to the socket, since Fastify's own sending costs as much as a cached answer. */
export function sendAnswer(reply: FastifyReply, answer: Answer, status?: number): void {
  const { accept } = reply.request.raw.headers;
  const body = JSON.stringify(answer);
  const headers = reply.getHeaders() as OutgoingHttpHeaders;
  headers['content-type'] = mediaTypeFor(accept) ?? JSON_TYPE;
  headers['content-length'] = Buffer.byteLength(body);
  headers['cache-control'] = 'private, no-store';

  const decisive = answer.errors?.find(({ extensions }) => STATUSES[extensions?.code as string])?.extensions;
  if (decisive) {
    status = STATUSES[decisive.code as string];
    if (status === 401) headers['www-authenticate'] = 'Bearer';
    else headers['retry-after'] = String((decisive.retryAfterSeconds as number | undefined) ?? 1);
  }
  if (body.length > LARGE_ANSWER) reply.raw.setTimeout(STALLED_MS);
  reply.raw.writeHead(status ?? statusOf(answer, accept), headers);
  if (body.length > SMALL_ANSWER) reply.raw.end(body);
  else void AFTER_THE_GROUP.then(() => reply.raw.end(body));
}

/** A client that accepts only application/json learns of a bad query from the body, as the HTTP spec has it. */
function statusOf({ data, errors }: Answer, accept: string | undefined): number {
  if (data !== undefined) return 200;
  if (errors?.[0].extensions?.code === INTERNAL) return 500;
  return accept?.startsWith('application/json') && !accept.includes(',') ? 200 : 400;
}
