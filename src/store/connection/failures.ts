import pg from 'pg';
import { badInput, Refusal } from '../../engine/refusal.js';

const AWAY = 'The database is not available. Try again shortly.';
export const OVERLOADED = 'The database is overloaded. Try again shortly.';

/** By SQLSTATE or its class: the failures that are nobody's mistake, and may pass. */
const PASSING: Record<string, string | undefined> = {
  '08': AWAY,
  '25P03': AWAY,
  '25006': 'The database is read-only at present. Try again shortly.',
  '40': OVERLOADED,
  '53': OVERLOADED,
  '53100': "The database's disk is full. Try again once space has been freed.",
  '55P03': OVERLOADED,
  '57': AWAY,
  '58': AWAY,
};

/** Callers see only the message. What really happened is kept for the log, as the cause. */
export function unavailable(message: string, cause?: unknown): Refusal {
  return Object.assign(new Refusal('UNAVAILABLE', message), { cause });
}

export const sqlState = (error: unknown): string | undefined =>
  error instanceof pg.DatabaseError ? error.code : undefined;

/** The refusal for a connection that broke or could not be made. */
export function lostConnection(error: unknown): Refusal {
  return passingFailure(error) ?? unavailable(AWAY, error);
}

/** The refusal for an error from PostgreSQL, unless the statement itself is to blame. */
export function passingFailure(error: unknown): Refusal | undefined {
  const state = sqlState(error);
  const message = state && (PASSING[state] ?? PASSING[state.slice(0, 2)]);
  return message ? unavailable(message, error) : undefined;
}

const REMEDIES: Record<string, string | undefined> = {
  '28000': 'Check the user in the database URL, and that pg_hba.conf admits it.',
  '28P01': 'Check the user and password in the database URL.',
  '3D000': 'Create it with createdb, or name another in the database URL.',
  '53300': 'Raise max_connections, or put PgBouncer in front.',
};

/** One line for the operator, which never shows the password. */
export function cannotConnect(place: string, error: unknown): Refusal {
  const cause = (error instanceof Refusal ? error.cause : error) as NodeJS.ErrnoException;
  const remedy = REMEDIES[cause.code ?? ''] ?? 'Check that it is running and that the database URL is right.';
  return unavailable(
    `Cannot connect to PostgreSQL at ${place}: ${cause.message || cause.code}. ${remedy}`,
    cause,
  );
}

/** The host and port in a database URL. pg would take any text at all for the name of a database. */
export function placeOf(url: string): string {
  try {
    if (/^postgres(ql)?:\/\//.test(url)) {
      const { host, port } = new pg.Client(url);
      return `${host}:${port}`;
    }
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw badInput(`A file named in the database URL cannot be read: ${message}.`);
  }
  throw badInput('The database URL cannot be read. Write it as postgres://USER:PASSWORD@HOST:PORT/NAME.');
}
