import { destination, pino, type Logger } from 'pino';
import type { ServerOptions } from './options.js';

/** One JSON object a line. An error is logged without its other properties, where PostgreSQL puts rows. */
export function createLogger({
  logLevel = 'info',
  logTo,
}: Pick<ServerOptions, 'logLevel' | 'logTo'>): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  const options = {
    level: logLevel,
    formatters,
    timestamp: pino.stdTimeFunctions.isoTime,
    serializers: { err: describe },
  };
  return pino(options, logTo ?? destination({ dest: 2, sync: true }));
}

function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, stack, code, cause } = error as NodeJS.ErrnoException;
  return { message, code, stack, cause: cause === undefined ? undefined : describe(cause) };
}
