import { useId, useState, type ReactNode } from 'react';
import type { Query } from '../api/use-query';
import { Icon } from './icon';
import { Alert, Failure, Skeleton } from './notice';
import { QueryDialog } from './query-dialog';

interface CardProps {
  readonly title: string;
  readonly note?: ReactNode;
  readonly actions?: ReactNode;
  readonly busy?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, note, actions, busy, children }: CardProps) {
  const id = useId();
  return (
    <section className="panel" aria-labelledby={id} aria-busy={busy}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {note && <p className="note">{note}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      <div className="panel-body">{children}</div>
    </section>
  );
}

interface PanelProps<Data, Variables> extends Omit<CardProps, 'busy' | 'children'> {
  readonly query: Query<Data, Variables>;
  /** Further queries whose answers the panel shows. */
  readonly also?: readonly Query<unknown, unknown>[];
  readonly controls?: ReactNode;
  /** Of the placeholder, so that the page does not jump when the answer comes. */
  readonly height?: number;
  readonly children: (data: Data, variables: Variables) => ReactNode;
}

/** A query's answer, with its loading and error states and a way to see the query. */
export function Panel<Data, Variables>(props: PanelProps<Data, Variables>) {
  const { query, also = [], actions, controls, height = 220, children, ...card } = props;
  const [showing, setShowing] = useState(false);
  const queries = [query, ...also].filter(({ operation }) => operation.variables);

  const buttons = (
    <>
      {actions}
      <button className="quiet" onClick={() => setShowing(true)}>
        <Icon name="code" />
        Query
      </button>
    </>
  );
  return (
    <Card {...card} actions={buttons} busy={queries.some(({ loading }) => loading)}>
      {controls}
      {query.error ? (
        <Failure error={query.error} retry={query.reload} />
      ) : query.value ? (
        children(query.value.data, query.value.variables)
      ) : (
        <Skeleton height={height} />
      )}
      {!query.error && <Alert>{also.find(({ error }) => error)?.error?.message}</Alert>}
      {showing && <QueryDialog title={card.title} queries={queries} onClose={() => setShowing(false)} />}
    </Card>
  );
}
