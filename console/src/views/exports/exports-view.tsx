import { useEffect } from 'react';
import { ask, download, type Page } from '../../api/client';
import { useAction, useQuery, type Document } from '../../api/use-query';
import { bytes, NONE, number, second, words } from '../../format';
import { Badge, Meter, type Tone } from '../../ui/figures';
import { Alert, Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { ExportForm, FORMAT_NAMES } from './export-form';

const TONES = {
  QUEUED: 'muted',
  RUNNING: 'accent',
  DONE: 'good',
  FAILED: 'bad',
  CANCELLED: 'muted',
  EXPIRED: 'muted',
} satisfies Record<string, Tone>;

interface Export {
  readonly id: string;
  readonly report: string;
  readonly format: keyof typeof FORMAT_NAMES;
  readonly status: keyof typeof TONES;
  readonly shared: boolean;
  readonly progress: number;
  readonly rows: number;
  readonly bytes: number | null;
  readonly error: string | null;
  readonly requestedAt: string;
  readonly url: string | null;
}

const EXPORTS: Document<{ exports: Page<Export> }, { after?: string }> = `query Exports($after: String) {
  exports(first: 20, after: $after) {
    nodes { id report format status shared progress rows bytes error requestedAt url }
    pageInfo { hasNextPage endCursor }
  }
}`;

const POLL_MS = 700;

const underWay = ({ status }: Export) => status === 'QUEUED' || status === 'RUNNING';

export function ExportsView() {
  const paging = usePaging(null);
  const exports = useQuery(EXPORTS, { after: paging.after });
  const { value, reload } = exports;
  const { run, busy, error } = useAction();

  useEffect(() => {
    if (!value?.data.exports.nodes.some(underWay)) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [value, reload]);

  const cancel = (id: string) =>
    ask('mutation ($id: ID!) { cancelExport(id: $id) { id } }', { id }).then(reload);
  const actionOf = (each: Export) =>
    (each.url || underWay(each)) && (
      <button
        className="link"
        disabled={busy}
        onClick={() => run(() => (each.url ? download(each.url) : cancel(each.id)))}
      >
        {each.url ? 'Download' : 'Cancel'}
      </button>
    );

  return (
    <>
      <ExportForm
        onRequested={() => {
          paging.turn([]);
          reload();
        }}
      />
      <Panel title="Requests" note="Requests for the same thing share one run" query={exports}>
        {({ exports: page }) =>
          page.nodes.length === 0 ? (
            <Notice title="No exports yet" icon="download">
              Request one above, and follow its progress here.
            </Notice>
          ) : (
            <>
              <Alert>{error?.message}</Alert>
              <Table
                rows={page.nodes}
                columns={[
                  { title: 'Report', cell: ({ report }) => <strong>{words(report)}</strong> },
                  { title: 'Format', minor: true, cell: ({ format }) => FORMAT_NAMES[format] },
                  { title: 'Requested', minor: true, cell: ({ requestedAt }) => second(requestedAt) },
                  { title: 'Status', cell: (each) => <Status of={each} /> },
                  { title: 'Rows', minor: true, numeric: true, cell: ({ rows }) => number(rows) },
                  {
                    title: 'Size',
                    numeric: true,
                    cell: (each) => (each.bytes === null ? NONE : bytes(each.bytes)),
                  },
                  { title: '', numeric: true, cell: actionOf },
                ]}
              />
              <Pager paging={paging} page={page} />
            </>
          )
        }
      </Panel>
    </>
  );
}

const Status = ({ of: { status, progress, shared, error } }: { of: Export }) => (
  <span className="row">
    <Badge tone={TONES[status]}>{words(status)}</Badge>
    {status === 'RUNNING' && <Meter share={progress} />}
    {shared && <Badge>Shared</Badge>}
    {error && <span className="note">{error}</span>}
  </span>
);
