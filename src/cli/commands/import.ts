import { InvalidArgumentError, Option } from 'commander';
import type { ImportFlags } from '../import/run.js';
import { organisationCommand, repeated, wholeNumber } from '../options.js';
import { rowLimitOption } from '../row-limit.js';

export const command = organisationCommand(
  'import',
  'Record a CSV, TSV, XLSX or JSON Lines file as events; importing it again adds nothing twice',
  'tidemark import sales.csv --as stockMove --map sku=Code --set from=available --time-zone Europe/Rome',
  "tidemark import calls.xlsx --as message --map 'at={Date} {Time}' --value handler:Bot=ROBOT --dry-run",
  'tidemark import events.jsonl.gz',
  'tidemark import --undo 3',
)
  .argument('[file]', 'the file, gzipped or not, or - for standard input')
  .option('--as <kind>', "the kind of event in a table's rows, such as stockMove, order, message or ping")
  .option(
    '--map <field=Column>',
    "take a field from a column, or a template such as '{Date} {Time}'",
    repeated,
  )
  .option('--set <field=value>', 'give a field the same value in every row', repeated)
  .option('--value <field:From=TO>', 'translate a cell; an empty TO leaves the field out', repeated)
  .option('--null <text>', 'text that stands for an empty cell, such as NULL', repeated)
  .option('--time-zone <zone>', "the zone of times with no offset (default: the organisation's)")
  .option('--date-format <format>', "Luxon's tokens, such as 'dd/MM/yyyy HH:mm', or unix or unix-ms")
  .addOption(new Option('--decimal <mark>', 'settles what 1,234 and 1.234 mean').choices(['point', 'comma']))
  .option('--delimiter <character>', 'what separates cells (default: found from the header)', delimiter)
  .option('--encoding <name>', 'such as windows-1252 (default: UTF-8, or UTF-16 with its mark)')
  .option('--sheet <name>', "a workbook's sheet (default: the first that has the columns)")
  .option('--dry-run', 'check the file and show its first events, but record nothing')
  .option('--skip-bad-rows', 'record the good rows of a file that has bad ones')
  .option('--no-build', 'leave snapshots and summaries to a server')
  .addOption(rowLimitOption())
  .addOption(new Option('--list', 'show past imports').conflicts(['undo', 'dryRun']))
  .addOption(
    new Option('--undo <import>', 'void the events of an import, by its number')
      .argParser(wholeNumber(1, 2 ** 31 - 1))
      .conflicts('dryRun'),
  )
  .action(async (file: string | undefined, flags: ImportFlags) => {
    const { runImport } = await import('../import/run.js');
    await runImport(file, flags);
  });

function delimiter(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n]$/.test(text)) return text;
  throw new InvalidArgumentError('Give one character, or "tab".');
}
