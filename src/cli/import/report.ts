import { publicFields } from '../../engine/log/event-input.js';
import { declarationOf } from '../../engine/log/kinds.js';
import { shown } from '../../engine/refusal.js';
import { formatInstant } from '../../engine/time/instant.js';
import { listBadRows } from '../../ingest/bad-rows.js';
import type { Source } from '../../ingest/source/open-source.js';
import type { Summary } from '../../ingest/summary.js';
import type { Table } from '../../ingest/table/row-reader.js';
import type { Undone } from '../../ingest/undo.js';
import type { Import } from '../../store/imports.js';
import { printTable } from '../table.js';

export function describeSummary(
  summary: Summary,
  { format, sheet, otherSheets = [] }: Source,
  dryRun = false,
): string {
  const { number, resumed, recorded, duplicates, voided, restored, bad, preview } = summary;
  const { table } = format;
  const events = counted(recorded, table ? `${table.kind} event` : 'event');
  const asImport =
    number === undefined ? '' : resumed ? `, which finishes import ${number}` : ` as import ${number}`;
  return present([
    ...preview.map((event) => JSON.stringify({ id: event.id, [event.kind]: publicFields(event) })),
    dryRun ? `Dry run: would record ${events}. Nothing was recorded.` : `Recorded ${events}${asImport}.`,
    duplicates > 0 && `Passed over ${counted(duplicates, 'duplicate')}, already in the log.`,
    restored > 0 && `${counted(restored, 'row')} restored an earlier value.`,
    voided > 0 &&
      `Passed over ${counted(voided, 'row')} whose id was voided, and stays voided. Use new ids to record them.`,
    sheet !== undefined && `Read the sheet ${shown(sheet)}.`,
    otherSheets.length > 0 && `Sheets not read (--sheet names one): ${otherSheets.map(shown).join(', ')}.`,
    ...(table ? describeReading(summary, table) : []),
    bad.count > 0 && `Skipped ${counted(bad.count, 'bad row')}.`,
    bad.first.length > 0 && listBadRows(bad),
  ]);
}

function describeReading(
  { skippedTimes, repeatedTimes, settled }: Summary,
  table: Table,
): (string | false)[] {
  const used = new Set(table.sources.flatMap(({ parts }) => parts));
  const unused = table.header.filter((name, index) => name !== '' && !used.has(index));
  const attributes = new Set(
    table.sources.filter(({ type }) => type === 'attribute').map(({ name }) => shown(name)),
  );
  const { dateOrder } = settled;
  return [
    declarationOf(table.kind).time !== undefined && `Times with no offset were read in ${table.timeZone}.`,
    dateOrder !== undefined && `Dates were read ${dateOrder.choice}, as line ${dateOrder.line} shows.`,
    skippedTimes > 0 && `${counted(skippedTimes, 'time')} that the clocks skipped moved forward with them.`,
    repeatedTimes > 0 &&
      `${counted(repeatedTimes, 'time')} that the clocks repeated took the first of the two.`,
    attributes.size > 0 && `Attributes: ${[...attributes].join(', ')}.`,
    unused.length > 0 && `Columns not used: ${unused.map(shown).join(', ')}.`,
  ];
}

export function describeUndo({ undone, voided, voidsKept }: Undone): string {
  return present([
    `Undid import ${undone.number} (${undone.source}): voided ${counted(voided, 'event')}.`,
    !undone.rowIds && 'Its ids came from the file and stay voided, so its rows need new ids to count again.',
    voidsKept > 0 && `It also recorded ${counted(voidsKept, 'void')}, which cannot be withdrawn.`,
  ]);
}

export function printImports(imports: readonly Import[]): void {
  printTable(
    ['IMPORT', 'STARTED', 'STATE', 'EVENTS', 'KIND', 'ZONE', 'SOURCE'],
    imports.map(({ number, startedMs, state, events, kind, timeZone, source }) => [
      number,
      formatInstant(startedMs),
      state,
      events,
      kind ?? '-',
      timeZone ?? '-',
      source,
    ]),
  );
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const present = (lines: (string | false)[]) => lines.filter(Boolean).join('\n');
