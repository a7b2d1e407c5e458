import type { FastifyPluginAsync } from 'fastify';

export const consolePlugin: FastifyPluginAsync<{ mapTiles?: string }> = async () => {};
