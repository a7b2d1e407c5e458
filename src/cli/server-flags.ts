import { InvalidArgumentError, Option, type Command } from 'commander';
import { LIMITS, type Limits } from '../engine/limits.js';
import type { ServerOptions } from '../server/options.js';
import { addExportOptions, exportOptionsOf, type ExportFlags } from './export-options.js';
import { wholeNumber } from './options.js';

const REQUEST_LIMITS = (Object.keys(LIMITS) as (keyof Limits)[]).filter((name) => name !== 'rowBytes');

export type LimitFlags = { [Name in keyof Limits as `max${Capitalize<Name>}`]?: number };

export interface ServerFlags extends LimitFlags, ExportFlags {
  port: number;
  host: string;
  cacheMb?: number;
  corsOrigin?: string[];
  logLevel: NonNullable<ServerOptions['logLevel']>;
  builder: boolean;
  mapTiles?: string;
}

/** An option that a variable named after it can also set: `--cache-mb` is `TIDEMARK_CACHE_MB`. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`TIDEMARK_${option.name().replaceAll('-', '_').toUpperCase()}`);
}

/** Adds the options of a command that serves. */
export function withServerFlags(command: Command): Command {
  const options = [
    setting('--port <port>', 'the port; 0 takes any free one')
      .argParser(wholeNumber(0, 65_535))
      .default(4000),
    setting('--host <address>', 'the address to listen on').default('127.0.0.1'),
    setting('--cache-mb <megabytes>', 'the most memory for cached answers').argParser(wholeNumber(0)),
    setting(
      '--cors-origin <origins>',
      'origins whose pages may call the server, with commas between',
    ).argParser(origins),
    setting('--log-level <level>', 'debug also logs each request')
      .choices(['debug', 'info', 'warn', 'error', 'silent'])
      .default('info'),
    setting('--no-builder', 'leave snapshots and summaries to another server'),
    setting('--map-tiles <url>', "a template for the console's map tiles, with {z}, {x} and {y}"),
  ];
  for (const option of options) command.addOption(option);
  addExportOptions(command);
  return withLimitFlags(command);
}

export function withLimitFlags(command: Command): Command {
  for (const name of REQUEST_LIMITS) {
    const { standard, description } = LIMITS[name];
    const option = setting(
      `--max-${name.replace(/[A-Z]/g, '-$&').toLowerCase()} <n>`,
      `the limit on ${description}`,
    );
    command.addOption(option.argParser(wholeNumber(1)).default(standard).helpGroup('Limits:'));
  }
  return command;
}

export function serverOptionsOf(flags: ServerFlags): Omit<ServerOptions, 'database'> {
  const { port, host, logLevel, builder, mapTiles, cacheMb, corsOrigin } = flags;
  return {
    port,
    host,
    logLevel,
    builder,
    mapTiles,
    cacheBytes: cacheMb === undefined ? undefined : cacheMb * 2 ** 20,
    corsOrigins: corsOrigin,
    limits: limitsOf(flags),
    exports: exportOptionsOf(flags),
  };
}

export function limitsOf(flags: LimitFlags): Partial<Limits> {
  const flagOf = (name: string) => `max${name[0].toUpperCase()}${name.slice(1)}` as keyof LimitFlags;
  return Object.fromEntries(REQUEST_LIMITS.map((name) => [name, flags[flagOf(name)]]));
}

/** Resolves at the first SIGTERM or SIGINT. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => resolve(void process.off('SIGTERM', stop).off('SIGINT', stop));
    process.on('SIGTERM', stop).on('SIGINT', stop);
  });
}

function origins(text: string, earlier: string[] = []): string[] {
  const given = text
    .split(',')
    .map((origin) => origin.trim())
    .filter(Boolean);
  const isOrigin = (origin: string) =>
    origin === '*' || (URL.canParse(origin) && new URL(origin).origin === origin);
  if (given.every(isOrigin)) return [...earlier, ...given];
  throw new InvalidArgumentError('Give origins such as https://shop.example, with no path, or *.');
}
