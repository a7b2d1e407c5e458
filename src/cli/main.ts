#!/usr/bin/env node
import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';

const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
const { version, description } = JSON.parse(manifest) as { version: string; description: string };
const program = new Command('tidemark')
  .description(description)
  .version(version)
  .addHelpText('after', '\nExample:\n  tidemark demo');

// Each file exports one `command`, and imports what it needs only when it runs, which keeps --help quick.
const folder = new URL('commands/', import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith('.js'));
const modules = await Promise.all(files.map((name) => import(new URL(name, folder).href)));
for (const { command } of modules as { command: Command }[]) program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  // Refusals and the system's errors have a code and a message that is enough. Anything else is our bug.
  const explained = error instanceof Error && 'code' in error;
  console.error(explained ? `tidemark: ${error.message}` : error);
  process.exitCode = 1;
}
