import { heat } from '../../charts/heat';
import { counted, greatest, NONE, number, percent, seconds } from '../../format';
import { Meter, type Tone } from '../../ui/figures';
import { Table, type Column } from '../../ui/table';
import { tip } from '../../ui/tips';
import { attributeOf, dimensionName, valueName } from './dimensions';
import type { Filter, Group } from './queries';

interface Measure {
  readonly title: string;
  readonly of: (group: Group) => number | null;
  readonly show: (value: number | null) => string;
  /** Set for a share, which is drawn as a meter. */
  readonly tone?: Tone;
}

export const MEASURES = {
  cases: { title: 'Cases', of: (group) => group.cases, show: number },
  rate: { title: 'Resolved', of: (group) => group.rate, show: percent, tone: 'accent' },
  oneTime: { title: 'One-time', of: (group) => group.oneTimeRate, show: percent, tone: 'violet' },
  median: { title: 'Median time', of: (group) => group.duration.medianSeconds, show: seconds },
  p90: { title: '90% within', of: (group) => group.duration.p90Seconds, show: seconds },
} satisfies Record<string, Measure>;

export const MEASURE_NAMES = Object.keys(MEASURES) as (keyof typeof MEASURES)[];

const MOST_ROWS = 500;
const MOST_COLUMNS = 40;

interface Props {
  /** What each entry of a group's key is a value of. */
  readonly dimensions: string[];
  readonly groups: Group[];
  readonly across?: string;
  readonly measure: keyof typeof MEASURES;
  readonly onNarrow: (filters: Filter[]) => void;
}

/** A row is the groups that differ only in the dimension laid across, so without one, a single group. */
export function PivotTable({ dimensions, groups, across, measure, onNarrow }: Props) {
  const acrossAt = dimensions.indexOf(across ?? '');
  const rows = [
    ...Map.groupBy(groups, ({ key }) => JSON.stringify(key.filter((_, nth) => nth !== acrossAt))).values(),
  ];
  const headings = dimensions.flatMap((dim, nth): Column<Group[]>[] => {
    const cell = ([{ key }]: Group[]) =>
      attributeOf(dim) ? (
        valueName(dim, key[nth])
      ) : (
        <button className="link" onClick={() => onNarrow([{ dim, in: [key[nth]] }])}>
          {valueName(dim, key[nth])}
        </button>
      );
    return nth === acrossAt ? [] : [{ title: dimensionName(dim), cell }];
  });
  const figures =
    acrossAt < 0
      ? Object.values(MEASURES).map(measureColumn)
      : crossColumns(groups, across!, acrossAt, MEASURES[measure]);
  const cut = [
    rows.length > MOST_ROWS && `${MOST_ROWS} of ${counted(rows.length, 'row')}`,
    figures.length > MOST_COLUMNS && `${MOST_COLUMNS} of ${counted(figures.length, 'column')}`,
  ].filter(Boolean);
  return (
    <>
      <Table
        maxHeight={460}
        rows={rows.slice(0, MOST_ROWS)}
        columns={[...headings, ...figures.slice(0, MOST_COLUMNS)]}
      />
      {cut.length > 0 && (
        <p className="note">Showing the first {cut.join(' and ')}. The query returns them all.</p>
      )}
    </>
  );
}

const measureColumn = ({ title, of, show, tone }: Measure): Column<Group[]> => ({
  title,
  numeric: true,
  cell: ([group]) => (tone ? <Meter tone={tone} share={of(group)} /> : show(of(group))),
});

function crossColumns(groups: Group[], across: string, at: number, { of, show }: Measure): Column<Group[]>[] {
  const most = greatest(groups, (group) => of(group) ?? 0);
  const least = groups.reduce((low, group) => Math.min(low, of(group) ?? low), most);
  // From the table's least value to its greatest, and never so dark that a figure is hard to read.
  const shadeOf = (group: Group) => (0.6 * ((of(group) ?? least) - least)) / (most - least || 1);
  const values = [...new Set(groups.map(({ key }) => key[at]))];
  values.sort((a, b) => (a === null ? 1 : b === null ? -1 : a.localeCompare(b)));
  return values.map((value) => ({
    title: valueName(across, value),
    numeric: true,
    cell: (row) => {
      const group = row.find(({ key }) => key[at] === value);
      if (!group) return <span className="note">{NONE}</span>;
      return (
        <span {...heat(shadeOf(group))} {...tip(show(of(group)), counted(group.cases, 'case'))}>
          {show(of(group))}
        </span>
      );
    },
  }));
}
