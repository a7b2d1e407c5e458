import { useState, type ReactNode } from 'react';
import type { Page } from '../api/client';
import { IconButton } from './icon';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  readonly numeric?: boolean;
  /** Left out on a narrow screen. */
  readonly minor?: boolean;
}

interface Props<Row> {
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  readonly rowClass?: (row: Row) => string | false;
  /** Past this many pixels the rows scroll. */
  readonly maxHeight?: number;
}

export function Table<Row>({ rows, columns, rowClass, maxHeight }: Props<Row>) {
  const classOf = ({ numeric, minor }: Column<Row>) =>
    [numeric && 'numeric', minor && 'minor'].filter(Boolean).join(' ');
  return (
    <div className="table" style={{ maxHeight }}>
      <table>
        <thead>
          <tr>
            {columns.map((column, nth) => (
              <th key={nth} scope="col" className={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at} className={rowClass?.(row) || undefined}>
              {columns.map((column, nth) => (
                <td key={nth} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The cursors that led to the page in view. They are dropped when the question changes. */
export function usePaging(question: unknown) {
  const identity = JSON.stringify(question);
  const [state, setState] = useState({ identity, cursors: [] as string[] });
  const cursors = state.identity === identity ? state.cursors : [];
  return { cursors, after: cursors.at(-1), turn: (cursors: string[]) => setState({ identity, cursors }) };
}

export function Pager(props: { paging: ReturnType<typeof usePaging>; page: Page<unknown>; total?: string }) {
  const { cursors, after, turn } = props.paging;
  const { hasNextPage, endCursor } = props.page.pageInfo;
  const paged = hasNextPage || cursors.length > 0;
  if (!paged && !props.total) return null;
  return (
    <footer className="pager row">
      <p className="note">{props.total}</p>
      {paged && (
        <>
          <span className="note">Page {cursors.length + 1}</span>
          <IconButton
            icon="back"
            label="Previous page"
            disabled={cursors.length === 0}
            onClick={() => turn(cursors.slice(0, -1))}
          />
          <IconButton
            icon="forward"
            label="Next page"
            disabled={!hasNextPage}
            onClick={() => endCursor !== after && turn([...cursors, endCursor!])}
          />
        </>
      )}
    </footer>
  );
}
