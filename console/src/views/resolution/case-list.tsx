import { linkTo } from '../../address';
import { useQuery } from '../../api/use-query';
import { counted, minute, number, seconds, words } from '../../format';
import { Badge } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { CASES, type Question } from './queries';

export const Status = ({ status }: { status: string }) => (
  <Badge tone={status === 'RESOLVED' ? 'good' : status === 'OPEN' ? 'amber' : 'bad'}>{words(status)}</Badge>
);

export function CaseList({ question: { range, where } }: { question: Question }) {
  const paging = usePaging({ range, where });
  const cases = useQuery(CASES, { range, where, after: paging.after });
  return (
    <Panel title="Cases" note="Choose one to read its timeline" query={cases}>
      {({ cases: page }) =>
        page.nodes.length === 0 ? (
          <Notice title="No cases" />
        ) : (
          <>
            <Table
              rows={page.nodes}
              columns={[
                { title: 'Case', cell: ({ id }) => <a href={linkTo('case', { id })}>{id}</a> },
                { title: 'Began', minor: true, cell: ({ start }) => minute(start) },
                { title: 'Status', cell: ({ status }) => <Status status={status} /> },
                { title: 'Route', minor: true, cell: ({ route }) => words(route) },
                { title: 'Problem', minor: true, cell: ({ problemCategory }) => problemCategory },
                {
                  title: 'Transfers',
                  minor: true,
                  numeric: true,
                  cell: ({ transfers }) => number(transfers),
                },
                { title: 'Time to resolve', numeric: true, cell: (each) => seconds(each.durationSeconds) },
              ]}
            />
            <Pager paging={paging} page={page} total={counted(page.totalCount, 'case')} />
          </>
        )
      }
    </Panel>
  );
}
