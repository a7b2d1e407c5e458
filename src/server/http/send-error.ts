import type { FastifyReply } from 'fastify';
import { badInput, Refusal } from '../../engine/refusal.js';
import type { Services } from '../services.js';
import { sendAnswer } from './send-answer.js';

const STATUSES: Record<string, number | undefined> = { BAD_USER_INPUT: 400, FORBIDDEN: 403 };

/** Gives a refusal a more exact HTTP status than its code implies, as Fastify's own errors have. */
export const withStatus = (statusCode: number, refusal: Refusal): Refusal =>
  Object.assign(refusal, { statusCode });

/** Answers a request, on any route, that an error stopped. */
export function sendError({ gateway, metrics }: Services, reply: FastifyReply, error: unknown): void {
  const { statusCode = 500, message } = error as { statusCode?: number; message: string };
  const isCallers = statusCode < 500;
  const answer = gateway.refuse(isCallers && !(error instanceof Refusal) ? badInput(message) : error);
  metrics.countErrors(answer.errors);
  if (reply.raw.headersSent) reply.raw.destroy();
  else sendAnswer(reply, answer, error instanceof Refusal && !isCallers ? STATUSES[error.code] : statusCode);
}
