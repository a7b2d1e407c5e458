import { extname } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileNameOf, FORMATS, type Format } from '../engine/exports/formats.js';
import { questionOf, type Question } from '../engine/exports/question.js';
import { REPORTS, type Report } from '../engine/exports/reports.js';
import { formatMark, parseKnownAt } from '../engine/log/mark.js';
import { readId } from '../engine/log/values.js';
import { badInput, located } from '../engine/refusal.js';
import { parseMoment } from '../engine/time/calendar.js';
import { parseInstant } from '../engine/time/instant.js';
import { parseTimeZone } from '../engine/time/zone.js';
import { ReportFile } from '../jobs/exports/file.js';
import { replicaOf } from '../jobs/exports/options.js';
import { readingAt } from '../jobs/exports/reading.js';
import { Ledgers } from '../loaders/ledger.js';
import type { View } from '../loaders/view.js';
import type { ReplicaFlags } from './export-options.js';
import { withOrganisation, type OrganisationFlags } from './options.js';
import { withProgress } from './progress.js';
import { writeWhole } from './write-whole.js';

interface Flags extends OrganisationFlags, ReplicaFlags {
  output?: string;
  format?: Format;
  from?: string;
  to?: string;
  at?: string;
  timeZone?: string;
  key?: string[];
  knownAt?: string;
}

/** `tidemark export`: writes the bytes that a server would, straight to a file and without the queue. */
export async function exportReport(report: Report, flags: Flags): Promise<void> {
  const [from, to] = [parsed('--from', flags.from, parseMoment), parsed('--to', flags.to, parseMoment)];
  if ((from === undefined) !== (to === undefined)) throw badInput('A range needs both --from and --to.');
  if (from === undefined && REPORTS[report].range === 'required')
    throw badInput(`${report} needs --from and --to.`);
  const knownAt = parsed('--known-at', flags.knownAt, parseKnownAt);
  const wanted = {
    report,
    format: flags.format ?? formatOfFile(flags.output ?? ''),
    range: from === undefined ? undefined : { from, to: to! },
    at: parsed('--at', flags.at, parseInstant),
    timeZone: parsed('--time-zone', flags.timeZone, parseTimeZone),
    keys: flags.key?.map((key) => parsed('--key', key, readId)!),
  };

  await withOrganisation(flags, async (database, org) => {
    const ledger = new Ledgers(database).of(org);
    const present = await ledger.pin();
    const question = questionOf(wanted, present.settings);
    const mark = knownAt === undefined ? present : await ledger.viewAt(present, knownAt);
    const path = flags.output ?? fileNameOf(report, question.format, mark);
    const source = { replica: replicaOf(flags), warn: console.error };
    const write = (output: Writable) =>
      readingAt(database, mark, source, (view) => writeTo(output, view, question));
    const rows = await (path === '-'
      ? write(process.stdout).catch(unlessReaderLeft)
      : writeWhole(path, { replace: true }, write));
    if (rows === undefined) return;
    const place = path === '-' ? 'standard output' : path;
    console.error(`Wrote ${counted(rows)} to ${place}, at mark ${formatMark(mark)}.`);
  });
}

function writeTo(output: Writable, view: View, question: Question): Promise<number> {
  const write = async (show?: (label: string, share: number, detail: string) => void) => {
    const file = new ReportFile(view, question);
    await pipeline(
      file.chunks((share) => show?.(question.report, share, counted(file.rows))),
      output,
    );
    return file.rows;
  };
  const isScreen = output === process.stdout && process.stdout.isTTY;
  if (isScreen && question.format === 'PARQUET')
    throw badInput('Parquet is not text. Name a file, or pipe it.');
  return isScreen ? write() : withProgress(write);
}

/** A reader such as `head` closes the pipe once it has enough. */
function unlessReaderLeft(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'EPIPE') throw error;
}

const counted = (rows: number) => `${rows.toLocaleString('en-US')} row${rows === 1 ? '' : 's'}`;

function formatOfFile(path: string): Format {
  const extension = extname(path).slice(1).toUpperCase();
  if (['GZ', 'ZIP', 'XLSX', 'XLS', 'TSV', 'JSON'].includes(extension)) {
    const endings = FORMATS.map((format) => `.${format.toLowerCase()}`).join(', ');
    throw badInput(`--output: no format writes a ${extname(path)} file; end its name in one of ${endings}.`);
  }
  return FORMATS.find((format) => format === extension) ?? (extension === 'NDJSON' ? 'JSONL' : 'CSV');
}

function parsed<Value>(flag: string, text: string | undefined, parse: (text: string) => Value) {
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw located(error, flag);
  }
}
