import { Argument, InvalidArgumentError, Option } from 'commander';
import { FORMATS } from '../../engine/exports/formats.js';
import { REPORT_NAMES } from '../../engine/exports/reports.js';
import { addReplicaOptions } from '../export-options.js';
import { organisationCommand, repeated } from '../options.js';

export const command = addReplicaOptions(
  organisationCommand(
    'export',
    'Write a report to a file, with no server needed',
    'tidemark export SATURATION_BY_SHOPPER --from 2026-03-01 --to 2026-04-01 --output march.parquet',
    'tidemark export INVENTORY --at 2026-03-31T23:59:59Z --key tee-red --key tee-blue',
    'tidemark export EVENTS --format JSONL --output - | gzip > events.jsonl.gz',
  )
    .addArgument(new Argument('<report>', REPORT_NAMES.join(', ')).argParser(oneOf(REPORT_NAMES)))
    .option('-o, --output <file>', 'the file, or - for standard output (default: named for report and mark)')
    .addOption(
      new Option(
        '--format <format>',
        `${FORMATS.join(', ')} (default: by the file's extension, else CSV)`,
      ).argParser(oneOf(FORMATS)),
    )
    .option('--from <moment>', 'the date or instant at which the range starts')
    .option('--to <moment>', 'the first date or instant after the range')
    .option('--at <instant>', 'the instant of the stock or the fences (default: now)')
    .option('--time-zone <zone>', "the zone of dates and hours (default: the organisation's)")
    .option('--key <key>', 'only this SKU, shopper, case, location or shipment; may be repeated', repeated)
    .option('--known-at <mark>', 'answer from what had been recorded by this mark or instant'),
).action(async (...[report, flags]: Parameters<typeof import('../export-report.js').exportReport>) => {
  await (await import('../export-report.js')).exportReport(report, flags);
});

function oneOf<Name extends string>(names: readonly Name[]) {
  return (text: string): Name => {
    const name = text.toUpperCase().replaceAll('-', '_') as Name;
    if (names.includes(name)) return name;
    throw new InvalidArgumentError(`Give one of ${names.join(', ')}.`);
  };
}
