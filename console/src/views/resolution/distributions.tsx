import { useQuery } from '../../api/use-query';
import { counted, greatest, number, percent, seconds, sum, words } from '../../format';
import { Meter } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Table } from '../../ui/table';
import { tip } from '../../ui/tips';
import { DURATIONS, ROUTES, type Bin, type Filter, type Question } from './queries';

export function Durations({ question }: { question: Question }) {
  const durations = useQuery(DURATIONS, question);
  return (
    <Panel title="Time to resolve" note="Resolved cases, from first message to close" query={durations}>
      {({ resolutionRate }) => {
        const bins = resolutionRate.total.duration.histogram;
        const most = greatest(bins, ({ cases }) => cases);
        const all = sum(bins, ({ cases }) => cases);
        if (all === 0) return <Notice title="No resolved cases" />;
        return (
          <div className="histogram">
            {bins.map((bin) => (
              <div
                key={bin.fromSeconds}
                role="img"
                {...tip(binName(bin), `${counted(bin.cases, 'case')} (${percent(bin.cases / all)})`)}
              >
                <div>
                  <span className="bar" style={{ height: percent(bin.cases / most, 1) }}>
                    <b>{number(bin.cases)}</b>
                  </span>
                </div>
                <p>{bin.toSeconds !== null && seconds(bin.toSeconds)}</p>
              </div>
            ))}
          </div>
        );
      }}
    </Panel>
  );
}

const binName = ({ fromSeconds, toSeconds }: Bin) =>
  toSeconds === null ? `${seconds(fromSeconds)} or more` : `${seconds(fromSeconds)} to ${seconds(toSeconds)}`;

export function Routes({
  question,
  onNarrow,
}: {
  question: Question;
  onNarrow: (filters: Filter[]) => void;
}) {
  const routes = useQuery(ROUTES, question);
  return (
    <Panel title="Routes" note="How cases passed between robot and person" query={routes}>
      {({ resolutionRate: { groups } }) => {
        const all = sum(groups, ({ cases }) => cases);
        if (all === 0) return <Notice title="No cases" />;
        return (
          <Table
            rows={groups.toSorted((a, b) => b.cases - a.cases)}
            columns={[
              {
                title: 'Route',
                cell: ({ key }) => (
                  <button className="link" onClick={() => onNarrow([{ dim: 'ROUTE', in: key }])}>
                    {words(key[0]!)}
                  </button>
                ),
              },
              {
                title: 'Cases',
                numeric: true,
                cell: ({ cases }) => <Meter tone="muted" share={cases / all} text={number(cases)} />,
              },
              { title: 'Resolved', numeric: true, cell: ({ rate }) => <Meter share={rate} /> },
            ]}
          />
        );
      }}
    </Panel>
  );
}
