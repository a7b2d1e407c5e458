import type { ReportDeclaration, Row } from '../../../engine/exports/reports.js';
import { AS_IN_JSON, readersOf, type Encoder } from './values.js';

export const jsonLines: Encoder = async function* (report, batches) {
  const lineOf = report.line ?? objectMaker(report);
  for await (const rows of batches) yield rows.map((row) => `${JSON.stringify(lineOf(row))}\n`).join('');
};

/** One FeatureCollection (RFC 7946), with a feature on each line. */
export const geoJson: Encoder = async function* (report, batches) {
  const propertiesOf = objectMaker(report, 'geometry');
  let separator = '\n';
  yield '{"type":"FeatureCollection","features":[';
  for await (const rows of batches) {
    for (const row of rows) {
      const geometry = report.geometry!(row) ?? null;
      yield separator + JSON.stringify({ type: 'Feature', geometry, properties: propertiesOf(row) });
      separator = ',\n';
    }
  }
  yield '\n]}\n';
};

function objectMaker(report: ReportDeclaration, without?: string): (row: Row) => Row {
  const columns = readersOf(report, AS_IN_JSON).filter(({ name }) => name !== without);
  return (row) => {
    const object: Record<string, unknown> = {};
    for (const { name, read } of columns) object[name] = read(row);
    return object;
  };
}
