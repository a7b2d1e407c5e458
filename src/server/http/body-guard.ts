import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '../../engine/refusal.js';
import type { Authenticate } from '../keys/keyring.js';

const SMALL_BYTES = 64 * 1024;
/** The large bodies in memory may add up to this many of the greatest size. */
const MOST_FULL_BODIES = 8;

export const overloaded = (): Refusal =>
  Object.assign(new Refusal('UNAVAILABLE', 'The server has too many requests in hand; try again shortly.'), {
    statusCode: 503,
  });

/** A hook that reads no large body until its key is proven, and bounds the bytes of all that are in hand. */
export function bodyGuard(authenticate: Authenticate, requestBytes: number) {
  let room = MOST_FULL_BODIES * Math.max(requestBytes, SMALL_BYTES);

  return ({ headers, raw }: FastifyRequest, reply: FastifyReply, done: (error?: Error) => void): void => {
    const isChunked = headers['transfer-encoding'] !== undefined;
    const announced = Number(headers['content-length'] ?? 0);
    if (!isChunked && announced <= SMALL_BYTES) return done();

    authenticate(headers.authorization).then(() => {
      // Fastify refuses a body past the limit.
      if (announced > requestBytes || reply.raw.destroyed) return done();
      let taken = 0;
      const take = (bytes: number) => bytes <= room && ((room -= bytes), (taken += bytes), true);
      const onChunk = (chunk: Buffer) =>
        take(chunk.length) || raw.off('data', onChunk).emit('error', overloaded());
      reply.raw.once('close', () => {
        raw.off('data', onChunk);
        room += taken;
      });
      if (isChunked) raw.on('data', onChunk).on('error', () => {});
      done(take(announced) ? undefined : overloaded());
    }, done);
  };
}
