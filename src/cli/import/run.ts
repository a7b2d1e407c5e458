import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { badInput } from '../../engine/refusal.js';
import { describeBadRow, type BadRow } from '../../ingest/bad-rows.js';
import { importFile } from '../../ingest/import-file.js';
import { importStream } from '../../ingest/import-stream.js';
import { openSource, type SourceOptions } from '../../ingest/source/open-source.js';
import { undoImport } from '../../ingest/undo.js';
import type { Database } from '../../store/database.js';
import { listImports } from '../../store/imports.js';
import { readProfile } from '../../store/organisations.js';
import { withOrganisation, type OrganisationFlags } from '../options.js';
import { withProgress } from '../progress.js';
import { describeSummary, describeUndo, printImports } from './report.js';

export interface ImportFlags extends OrganisationFlags, Omit<SourceOptions, 'defaultTimeZone' | 'live'> {
  readonly dryRun?: boolean;
  readonly skipBadRows?: boolean;
  readonly build: boolean;
  readonly list?: boolean;
  readonly undo?: number;
}

export async function runImport(file: string | undefined, flags: ImportFlags): Promise<void> {
  if ((file === undefined) !== (flags.list || flags.undo !== undefined)) {
    throw badInput('Give one of: a file, - for standard input, --list, or --undo IMPORT.');
  }
  await withOrganisation(flags, async (database, org) => {
    if (flags.list) return printImports(await listImports(database, org));
    if (file === undefined) await undo(database, org, flags.undo!);
    else await record(database, org, file, flags);
    if (!flags.build || flags.dryRun) return;
    const { build } = await import('../../jobs/builder.js');
    await withProgress((show) =>
      build(database, org, { skipBusy: true, onStep: (share) => show('Building snapshots', share) }),
    );
  });
}

async function record(database: Database, org: number, file: string, flags: ImportFlags): Promise<void> {
  // On a machine with memory to spare, V8 would let garbage grow to several times what is in use.
  setFlagsFromString('--heap-growing-percent=50');
  const { dryRun, skipBadRows } = flags;
  const piped = file === '-';
  const live = piped && !dryRun;
  const defaultTimeZone = (await readProfile(database, org)).settings.timeZone;
  const source = await openSource(piped ? process.stdin : file, { ...flags, defaultTimeZone, live });
  try {
    const run = live && !source.format.table ? importStream : importFile;
    const name = piped ? 'standard input' : basename(file);
    const onSkip = (row: BadRow) => console.error(`Skipped ${describeBadRow(row)}`);
    const summary = await withProgress((onProgress) =>
      run(database, org, source, { name, dryRun, skipBadRows, onProgress, onSkip }),
    );
    console.log(describeSummary(summary, source, dryRun));
  } finally {
    source.close();
  }
}

async function undo(database: Database, org: number, number: number): Promise<void> {
  const undone = await withProgress((show) =>
    undoImport(database, org, number, (share) => show('Undoing', share)),
  );
  console.log(describeUndo(undone));
}
