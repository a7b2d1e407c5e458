import { useState } from 'react';
import { FORMATS, type Format } from '../../../../src/engine/exports/formats';
import { scopesFor } from '../../../../src/engine/exports/question';
import { REPORT_NAMES, REPORTS } from '../../../../src/engine/exports/reports';
import { go, linkTo, useAddress } from '../../address';
import { ask } from '../../api/client';
import type { Subject } from '../../api/discover';
import { useSession } from '../../api/session';
import { useLoad } from '../../api/use-load';
import { useAction } from '../../api/use-query';
import { dateOf, iso, words } from '../../format';
import { Checkbox, labelled, Segments, Select, TextField } from '../../ui/fields';
import { Icon } from '../../ui/icon';
import { Alert, Notice } from '../../ui/notice';
import { Card } from '../../ui/panel';
import { daysEnding, DaysField, daysIn, InstantField, rangeOf } from '../../ui/time-fields';
import { findShipments } from '../geofence/queries';
import { findCases } from '../resolution/queries';
import { findWork } from '../saturation/queries';

export const FORMAT_NAMES: Record<Format, string> = {
  CSV: 'CSV',
  JSONL: 'JSON Lines',
  PARQUET: 'Parquet',
  GEOJSON: 'GeoJSON',
};

const REQUEST = `mutation RequestExport($input: ExportInput!) {
  requestExport(input: $input) { id status shared }
}`;

export function ExportForm({ onRequested }: { onRequested: () => void }) {
  const address = useAddress();
  const { can } = useSession();
  const [openedMs] = useState(Date.now);
  const { run, busy, error } = useAction();
  const reports = REPORT_NAMES.filter((name) => scopesFor(name).every(can));
  const report = address.oneOf('report', reports) ?? reports.at(0);
  const subject = report && REPORTS[report].subject;
  const lastDay = useLoad(subject ?? null, () => lastDayOf(subject)).value ?? dateOf(openedMs);
  if (!report) {
    return (
      <Notice title="Your key cannot request a report" icon="key">
        A report needs its domain’s read scope as well.
      </Notice>
    );
  }

  const declared = REPORTS[report];
  const formats = FORMATS.filter((format) => format !== 'GEOJSON' || declared.geometry);
  const format = address.oneOf('format', formats) ?? 'CSV';
  const days = daysIn(address, daysEnding(lastDay, 30));
  const ranged = declared.range === 'required' || (!!declared.range && address.text('ranged') === 'on');
  const atMs = declared.at && address.instant('at');
  const keys = address.text('keys');
  const input = {
    report,
    format,
    range: ranged ? rangeOf(days) : undefined,
    at: iso(atMs),
    keys: keys?.split(',').flatMap((key) => key.trim() || []),
  };
  const query = (
    <a
      className="button quiet"
      href={linkTo('explorer', { query: REQUEST, variables: JSON.stringify({ input }, null, 2) })}
    >
      <Icon name="code" />
      Query
    </a>
  );

  return (
    <Card title="New export" note={declared.description} actions={query}>
      <div className="toolbar">
        <Select
          label="Report"
          options={labelled(reports, words)}
          value={report}
          onChange={(report) => go({ report, keys: null })}
        />
        <Segments
          label="Format"
          options={labelled(formats, (name) => FORMAT_NAMES[name])}
          value={format}
          onChange={(format) => go({ format })}
        />
        {declared.range === 'optional' && (
          <Checkbox
            role="switch"
            label="Only some days"
            value={ranged}
            onChange={(on) => go({ ranged: on ? 'on' : null })}
          />
        )}
        {ranged && <DaysField value={days} />}
        {declared.at && (
          <InstantField
            label="At"
            value={atMs}
            standardMs={openedMs}
            onChange={(ms) => go({ at: iso(ms) })}
          />
        )}
        <TextField
          label="Keys, with commas between"
          placeholder="All"
          value={keys}
          onChange={(keys) => go({ keys })}
        />
        <button
          className="primary"
          disabled={busy}
          onClick={() => run(() => ask(REQUEST, { input }).then(onRequested))}
        >
          Request export
        </button>
      </div>
      <Alert>{error?.message}</Alert>
    </Card>
  );
}

/** Where a report's data ends, so that the days first offered are not empty. */
async function lastDayOf(subject?: Subject): Promise<string | undefined> {
  if (subject === 'SHOPPER') return (await findWork())?.date;
  if (subject === 'CASE') return (await findCases())?.lastDay;
  if (subject === 'SHIPMENT') return (await findShipments())?.days.last;
}
