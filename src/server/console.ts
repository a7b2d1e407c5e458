import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { FastifyPluginAsync } from 'fastify';
import { badInput, shown } from '../engine/refusal.js';

/** The same folder from src/server and from dist/server. */
const BUILT = fileURLToPath(new URL('../../dist/console', import.meta.url));

/** Serves the console's files, under a policy that lets them reach only this server and the map's tiles. */
export const consolePlugin: FastifyPluginAsync<{ mapTiles?: string }> = async (app, { mapTiles }) => {
  const headers = {
    'content-security-policy': policyOf(mapTiles === undefined ? [] : [originOfTiles(mapTiles)]),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'strict-origin',
    'cross-origin-opener-policy': 'same-origin',
  };
  app.addHook('onRequest', (_, reply, done) => done(void reply.headers(headers)));

  if (!existsSync(`${BUILT}/index.html`)) {
    app.get('/', (_, reply) => reply.code(404).send('The console is not built; run "npm run build".\n'));
    return;
  }
  // An asset's name holds a hash of its content, so only the page that names them is ever checked again.
  await app.register(import('@fastify/static'), {
    root: `${BUILT}/assets`,
    prefix: '/assets/',
    index: false,
    immutable: true,
    maxAge: '1y',
  });
  // A package's files all have one date, so the page is not validated by size and date either.
  const page = { cacheControl: false, etag: false, lastModified: false };
  app.get('/', (_, reply) => reply.header('cache-control', 'no-cache').sendFile('index.html', BUILT, page));
  app.get('/console.json', (_, reply) => reply.header('cache-control', 'no-cache').send({ mapTiles }));
};

function policyOf(imageOrigins: readonly string[]): string {
  return [
    "default-src 'none'",
    ...['script', 'style', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
    ["img-src 'self' data:", ...imageOrigins].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

function originOfTiles(template: string): string {
  const origin = URL.canParse(template) ? new URL(template).origin : '';
  const complete = ['{z}', '{x}', '{y}'].every((part) => template.includes(part));
  if (complete && /^https?:\/\/[a-z0-9.-]+(:\d+)?$/.test(origin)) return origin;
  throw badInput(
    `--map-tiles: ${shown(template)} is not a tile address; give one host's, ` +
      'such as https://tiles.example.com/{z}/{x}/{y}.png.',
  );
}
