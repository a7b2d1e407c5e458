import type { FastifyPluginAsync } from 'fastify';
import type { Services } from './services.js';

export const exportsPlugin: FastifyPluginAsync<Services> = async () => {};
