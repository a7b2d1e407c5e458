import { once } from 'node:events';
import { Readable } from 'node:stream';
import type { FastifyPluginCallback } from 'fastify';
import { fileNameOf, MEDIA_TYPES } from '../engine/exports/formats.js';
import { grants } from '../engine/log/scopes.js';
import { badInput, Refusal, shown } from '../engine/refusal.js';
import { EXPORT_ID } from '../jobs/exports/request.js';
import { ExportRunner } from '../jobs/exports/runner.js';
import { overlapped } from '../loaders/overlapped.js';
import { readerOf, REQUEST_COST } from '../resolvers/exports.js';
import { CHUNKS_AHEAD, chunkStarts, readChunk } from '../store/exports/chunks.js';
import { readExport } from '../store/exports/requests.js';
import { readQueues } from '../store/exports/runs.js';
import type { Services } from './services.js';

/** A download that has not moved for this long is dropped. */
const STALLED_MS = 120_000;
const BYTES_PER_COST = 2 ** 20;

/** Runs exports, and serves their files. */
export const exportsPlugin: FastifyPluginCallback<Services> = (app, services, done) => {
  const { database, options, logger, authenticate } = services;
  const runner = new ExportRunner(database, options.exports ?? {}, {
    warn: (message) => logger.warn(message),
    error: (err) => logger.error({ err }, 'export failed'),
  });
  app.addHook('preClose', () => runner.stop());
  measureQueue(services);

  app.route<{ Params: { '*': string } }>({
    method: ['GET', 'HEAD'],
    url: '/exports/*',
    async handler({ method, headers, params: { '*': id } }, reply) {
      const session = await authenticate(headers.authorization);
      if (!grants(session.caller.scopes, 'EXPORT')) {
        throw new Refusal('FORBIDDEN', 'A download needs an API key with the scope EXPORT.', {
          scope: 'EXPORT',
        });
      }
      const found = EXPORT_ID.test(id) ? await readExport(database, readerOf(session), id) : undefined;
      if (!found) throw withStatus(404, `This API key has no export ${shown(id)}.`);
      const { status, report, format, bytes } = found;
      if (status === 'QUEUED' || status === 'RUNNING') {
        throw withStatus(409, `This export is ${status}; download it once it is DONE.`);
      }
      if (status !== 'DONE') throw withStatus(410, `This export is ${status}; request it again.`);

      // Never more than the request, so a key that could ask for a file can afford it.
      if (method === 'GET') session.meter.charge(Math.min(Math.ceil(bytes! / BYTES_PER_COST), REQUEST_COST));
      const starts = chunkStarts(method === 'GET' ? bytes! : 0);
      const chunks = overlapped(starts, (start) => readChunk(database, found, start), CHUNKS_AHEAD);
      const file = Readable.from(chunks, { highWaterMark: 1 });
      // A failure before the first chunk is answered as any other. A later one cuts the connection.
      await once(file, 'readable');
      reply.raw.setTimeout(STALLED_MS);
      return reply
        .headers({
          'content-type': MEDIA_TYPES[format],
          'content-length': bytes!,
          'content-disposition': `attachment; filename="${fileNameOf(report, format, found)}"`,
          'cache-control': 'private, no-store',
          'x-content-type-options': 'nosniff',
        })
        .send(file);
    },
  });
  done();
};

const withStatus = (statusCode: number, message: string) => Object.assign(badInput(message), { statusCode });

function measureQueue({ metrics, database }: Services): void {
  for (const [state, help] of [
    ['waiting', 'Export runs that no server has taken.'],
    ['running', 'Export runs under way, on all servers.'],
  ] as const) {
    metrics.sharedGauge(`tidemark_exports_${state}`, help, async () =>
      (await readQueues(database)).reduce((total, queue) => total + queue[state], 0),
    );
  }
}
