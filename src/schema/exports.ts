import { ArgsType, Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import { FORMATS, type Format } from '../engine/exports/formats.js';
import { REPORT_NAMES, REPORTS, type Report } from '../engine/exports/reports.js';
import { EXPORT_STATUSES, type ExportStatus } from '../engine/exports/status.js';
import type { Mark } from '../engine/log/event.js';
import type { KnownAt } from '../engine/log/mark.js';
import { AfterArgument, FirstArgument, KnownAtArgument, RangeInput, TimeZoneArgument } from './arguments.js';
import { PageInfo } from './common.js';
import { enumOf } from './enums.js';
import { InstantScalar, MarkScalar, SafeIntScalar } from './scalars.js';

const ReportEnum = enumOf(
  'Report',
  `What a file has rows for.\n\n${REPORT_NAMES.map((name) => `- ${name}: ${REPORTS[name].description}`).join('\n')}`,
  REPORT_NAMES,
);
const FormatEnum = enumOf('ExportFormat', "A file's format. GEOJSON is for GEOFENCES and VISITS.", FORMATS);
const StatusEnum = enumOf('ExportStatus', 'How far a request for a file has come.', EXPORT_STATUSES);

@InputType({ description: 'A report to write to a file.' })
export class ExportInput {
  @Field(() => ReportEnum, { description: 'The report.' })
  report!: Report;

  @Field(() => FormatEnum, { nullable: true, defaultValue: 'CSV', description: "The file's format." })
  format?: Format | null;

  @Field(() => RangeInput, {
    nullable: true,
    description: 'Required by the saturation reports, CASES and VISITS, and optional for EVENTS.',
  })
  range?: RangeInput | null;

  @Field(() => InstantScalar, {
    nullable: true,
    description: 'The instant of INVENTORY, and of the fences in GEOFENCES and VISITS; now if left out.',
  })
  at?: number | null;

  @TimeZoneArgument() timeZone?: string | null;

  @Field(() => [ID], {
    nullable: true,
    description: 'Only these SKUs, shoppers, cases, locations or shipments, in any order.',
  })
  keys?: string[] | null;

  @KnownAtArgument() knownAt?: KnownAt | null;

  @Field(() => Int, {
    nullable: true,
    description:
      "Accept a run this much older, even if it is out of date. The organisation's value if left out.",
  })
  maxAgeSeconds?: number | null;
}

@ObjectType({ description: 'One request for a file.' })
export class Export {
  @Field(() => ID, { description: 'Its own id, also when it shares a run.' })
  id!: string;

  @Field(() => ReportEnum, { description: 'The report.' })
  report!: Report;

  @Field(() => FormatEnum, { description: "The file's format." })
  format!: Format;

  @Field(() => StatusEnum, { description: 'How far it has come.' })
  status!: ExportStatus;

  @Field(() => MarkScalar, { description: 'The mark that the file is read at.' })
  mark!: Mark;

  @Field(() => Boolean, { description: 'Whether it uses the run of an earlier request.' })
  shared!: boolean;

  @Field(() => Float, { description: 'From 0 to 1.' })
  progress!: number;

  @Field(() => SafeIntScalar, { description: 'The rows written so far.' })
  rows!: number;

  @Field(() => SafeIntScalar, { nullable: true, description: 'The length of the finished file.' })
  bytes!: number | null;

  @Field(() => String, { nullable: true, description: 'Why it failed.' })
  error!: string | null;

  @Field(() => InstantScalar, { description: 'When it was requested.' })
  requestedAt!: number;

  @Field(() => InstantScalar, { nullable: true, description: 'When the finished file stops being served.' })
  expiresAt!: number | null;

  @Field(() => String, {
    nullable: true,
    description:
      "While it is DONE, the file's path on any server. GET it with the same Authorization header.",
  })
  url!: string | null;
}

@ObjectType({ description: 'A page of exports, newest first.' })
export class ExportPage {
  @Field(() => [Export], { description: 'The exports.' })
  nodes!: Export[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;
}

@ArgsType()
export class RequestExportArgs {
  @Field(() => ExportInput, { description: 'The report, and what it covers.' })
  input!: ExportInput;
}

@ArgsType()
export class ExportArgs {
  @Field(() => ID, { description: "The export's id." })
  id!: string;
}

@ArgsType()
export class ExportsArgs {
  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
}
