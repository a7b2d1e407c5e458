import { useSession } from '../../api/session';
import { useQuery } from '../../api/use-query';
import { duration, iso, local } from '../../format';
import { Badge } from '../../ui/figures';
import { NeedsScope, Notice } from '../../ui/notice';
import { Card, Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { latenessMs, summaryOf } from './late-events';
import { EVENTS, type StockEvent } from './queries';

interface Props {
  readonly sku: string;
  readonly location?: string;
  readonly atMs: number;
  readonly knownAtMs: number;
  /** How far before the cursor to list. */
  readonly before: { ms: number; name: string };
  readonly onPick: (atMs: number) => void;
}

const TITLE = 'The events behind it';

export function StockEvents({ sku, location, atMs, knownAtMs, before, onPick }: Props) {
  const allowed = useSession().can('EVENTS_READ');
  const question = { sku, range: { from: iso(atMs - before.ms), to: iso(atMs + 1) } };
  const paging = usePaging(question);
  const events = useQuery(EVENTS, allowed ? { ...question, first: 200, after: paging.after } : null);
  if (!allowed) {
    return (
      <Card title={TITLE}>
        <NeedsScope scope="EVENTS_READ" />
      </Card>
    );
  }
  const note = `The ${before.name} up to the cursor${location ? ', at every location' : ''}`;
  return (
    <Panel title={TITLE} note={note} query={events}>
      {({ events: page }) =>
        page.nodes.length === 0 ? (
          <Notice title="Nothing moved in this time">Drag the cursor to a step in the chart.</Notice>
        ) : (
          <>
            <Table
              maxHeight={360}
              rows={page.nodes.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse()}
              rowClass={({ voided }) => voided && 'withdrawn'}
              columns={[
                {
                  title: 'Happened',
                  cell: ({ at }) => (
                    <button className="link" onClick={() => onPick(Date.parse(at))}>
                      {local(at).toFormat('d LLL, HH:mm:ss')}
                    </button>
                  ),
                },
                { title: 'Event', cell: (event) => <span className="what">{summaryOf(event)}</span> },
                { title: 'Location', minor: true, cell: ({ body }) => body.location },
                { title: 'Recorded', cell: (event) => <Lateness event={event} knownAtMs={knownAtMs} /> },
              ]}
            />
            <Pager
              paging={paging}
              page={page}
              total={page.pageInfo.hasNextPage ? 'Later pages hold the events recorded later.' : undefined}
            />
          </>
        )
      }
    </Panel>
  );
}

function Lateness({ event, knownAtMs }: { event: StockEvent; knownAtMs: number }) {
  const lateMs = latenessMs(event);
  if (lateMs === 0) return <span className="note">On time</span>;
  const unknown = Date.parse(event.recordedAt) > knownAtMs;
  return (
    <Badge tone={unknown ? 'amber' : 'muted'}>
      {duration(lateMs)} late{unknown && ', not known then'}
    </Badge>
  );
}
