import { settingsInEffect, type GeofenceSettings } from '../geofence/settings.js';
import type { Mark } from '../log/event.js';
import type { Scope } from '../log/scopes.js';
import { DOMAIN_OF, type Subject } from '../log/subjects.js';
import { badInput } from '../refusal.js';
import { compareText } from '../text-order.js';
import { resolveRange, type Range } from '../time/calendar.js';
import type { Interval } from '../time/instant.js';
import type { Format } from './formats.js';
import { REPORT_NAMES, REPORTS, type Report, type ReportDeclaration } from './reports.js';

/** A report as a caller asks for it. */
export interface Wanted {
  readonly report: Report;
  readonly format: Format;
  readonly range?: Range;
  readonly at?: number;
  readonly timeZone?: string;
  readonly keys?: readonly string[];
  /** For EVENTS: what the caller may read, unless that is everything. */
  readonly subjects?: readonly Subject[];
  readonly knownAt?: Mark;
}

/** With a mark, all that decides a file's bytes. Requests for the same thing give the same JSON. */
export interface Question extends Omit<Wanted, 'range'> {
  readonly timeZone: string;
  readonly interval?: Interval;
  readonly geofence?: GeofenceSettings;
}

/** Checks that the report takes what was given, and fills in the organisation's zone and settings. */
export function questionOf(
  wanted: Wanted,
  settings: { timeZone: string; geofence: Partial<GeofenceSettings> },
): Question {
  const { report, format, range, at, keys, subjects, knownAt, timeZone = settings.timeZone } = wanted;
  const declared = REPORTS[report];
  if (declared.range === 'required' && !range)
    throw badInput(`range: ${report} needs one, with from and to.`);
  if (range && !declared.range) throw badInput(`range: ${report} is about one instant; give at instead.`);
  if (at !== undefined && !declared.at) throw badInput(`at: ${report} covers a range; give that instead.`);
  if (format === 'GEOJSON' && !declared.geometry) {
    const mapped = REPORT_NAMES.filter((name) => REPORTS[name].geometry).join(' and ');
    throw badInput(`format: GEOJSON is only for ${mapped}; give CSV, JSONL or PARQUET for ${report}.`);
  }
  return {
    report,
    format,
    timeZone,
    interval: range && resolveRange(range, timeZone),
    at,
    keys: keys && [...new Set(keys)].sort(compareText),
    subjects,
    geofence: domainOf(declared) === 'GEOFENCE' ? settingsInEffect(settings.geofence) : undefined,
    knownAt: knownAt && { org: knownAt.org, position: knownAt.position, clockMs: knownAt.clockMs },
  };
}

export function scopesFor(report: Report): Scope[] {
  return ['EXPORT', `${domainOf(REPORTS[report]) ?? 'EVENTS'}_READ`];
}

const domainOf = ({ subject }: ReportDeclaration) => subject && DOMAIN_OF[subject];
