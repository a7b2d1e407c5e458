import { useSession } from '../../api/session';
import { useQuery } from '../../api/use-query';
import { duration, iso, local, MINUTE_MS, number, signed } from '../../format';
import { Badge } from '../../ui/figures';
import { NeedsScope, Notice } from '../../ui/notice';
import { Card, Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { EVENTS, type StockEvent } from './queries';

interface Props {
  readonly sku: string;
  readonly location?: string;
  readonly atMs: number;
  readonly knownAtMs: number;
  readonly windowMs: number;
  readonly onPick: (atMs: number) => void;
}

const TITLE = 'The events behind it';

export function StockEvents({ sku, location, atMs, knownAtMs, windowMs, onPick }: Props) {
  const allowed = useSession().can('EVENTS_READ');
  const question = { sku, range: { from: iso(atMs - windowMs), to: iso(atMs + 1) } };
  const paging = usePaging(question);
  const events = useQuery(EVENTS, allowed ? { ...question, after: paging.after } : null);
  if (!allowed) {
    return (
      <Card title={TITLE}>
        <NeedsScope scope="EVENTS_READ" />
      </Card>
    );
  }
  const note = `The ${duration(windowMs)} up to the cursor${location ? ', at every location' : ''}`;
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
                { title: 'Location', cell: ({ body }) => body.location },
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
  const recordedMs = Date.parse(event.recordedAt);
  const lateMs = recordedMs - Date.parse(event.at);
  if (lateMs < MINUTE_MS) return <span className="note">On time</span>;
  const unknown = recordedMs > knownAtMs;
  return (
    <Badge tone={unknown ? 'amber' : 'muted'}>
      {duration(lateMs)} late{unknown && ', not known then'}
    </Badge>
  );
}

function summaryOf({ kind, body }: StockEvent): string {
  const { quantity, from, to, state, item, event, reason } = body;
  if (kind === 'void') return `Voided ${event}${reason ? `: ${reason}` : ''}`;
  if (kind === 'itemMove') return `${item} → ${state}`;
  if (kind === 'stockCount') return `Counted ${number(quantity)} ${state}`;
  if (from && to) return `${number(quantity)} ${from} → ${to}`;
  return `${signed(to ? quantity : -quantity)} ${to ?? from}`;
}
