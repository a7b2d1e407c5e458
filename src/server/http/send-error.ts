import type { FastifyReply } from 'fastify';
import { badInput, overLimit, Refusal } from '../../engine/refusal.js';
import type { Services } from '../services.js';
import { sendAnswer } from './send-answer.js';

const STATUSES: Record<string, number | undefined> = { BAD_USER_INPUT: 400, FORBIDDEN: 403 };

/** Answers a request, on any route, that an error stopped. Fastify's own errors carry a status. */
export function sendError({ gateway, metrics }: Services, reply: FastifyReply, error: unknown): void {
  const { statusCode = 500, message } = error as { statusCode?: number; message: string };
  if (statusCode === 413) error = overLimit('The request has too many bytes', gateway.limits.requestBytes);
  else if (statusCode === 415) error = badInput('Send JSON, with "Content-Type: application/json".');
  else if (statusCode < 500) error = badInput(message);

  const answer = gateway.refuse(error);
  metrics.countErrors(answer.errors);
  if (reply.raw.headersSent) return void reply.raw.destroy();
  // Closing would reset the connection under a client that is still sending, and lose it the answer.
  reply.removeHeader('connection');
  sendAnswer(
    reply,
    answer,
    statusCode < 500 ? statusCode : error instanceof Refusal ? STATUSES[error.code] : 500,
  );
}
