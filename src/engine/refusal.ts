export type RefusalCode =
  | 'BAD_USER_INPUT'
  | 'ID_CONFLICT'
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'LIMIT_EXCEEDED'
  | 'RATE_LIMITED'
  | 'UNAVAILABLE';

/**
 * An error whose message is written for the caller: what was wrong, what arrived and what would work.
 * Any other error is our own fault, and its message never leaves the server.
 */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly extensions: { code: RefusalCode } & Record<string, unknown>;

  constructor(
    readonly code: RefusalCode,
    message: string,
    details?: Record<string, unknown>,
  ) {
    super(message);
    this.extensions = { code, ...details };
  }
}

export const badInput = (message: string, details?: Record<string, unknown>): Refusal =>
  new Refusal('BAD_USER_INPUT', message, details);

/** `what` says what was counted, such as "skus has 1200 keys". */
export const overLimit = (what: string, limit: number): Refusal =>
  new Refusal('LIMIT_EXCEEDED', `${what}; the limit is ${limit}.`, { limit });

/** Puts the place where a refusal arose in front of its message. Other errors pass unchanged. */
export function located(error: unknown, place: string, details?: Record<string, unknown>): unknown {
  if (!(error instanceof Refusal)) return error;
  return new Refusal(error.code, `${place}: ${error.message}`, { ...error.extensions, ...details });
}

/** A caller's value as a message shows it: as JSON, and cut short. */
export function shown(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing');
  return text.length > 80 ? `${text.slice(0, 77).toWellFormed()}...` : text;
}
