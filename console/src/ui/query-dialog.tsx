import { linkTo } from '../address';
import type { Query } from '../api/use-query';
import { number } from '../format';
import { CopyButton, Dialog } from './dialog';

interface Props {
  readonly title: string;
  readonly queries: readonly Query<unknown, unknown>[];
  readonly onClose: () => void;
}

export function QueryDialog({ title, queries, onClose }: Props) {
  return (
    <Dialog title={`The query behind “${title}”`} onClose={onClose}>
      {queries.map(({ operation: { query, variables }, value }, nth) => {
        const json = JSON.stringify(variables, null, 2);
        return (
          <div className="operation" key={nth}>
            <pre tabIndex={0} aria-label="Query">
              {query.split(/(\$\w+)/).map((part, at) => (at % 2 ? <var key={at}>{part}</var> : part))}
            </pre>
            <pre tabIndex={0} aria-label="Variables">
              {json}
            </pre>
            <footer className="row">
              <p className="note">
                {value && (
                  <>
                    Answered in {number(value.tookMs)} ms at mark <code>{value.extensions?.mark}</code>
                  </>
                )}
              </p>
              <CopyButton text={query} />
              <a className="button primary" href={linkTo('explorer', { query, variables: json })}>
                Open in Explorer
              </a>
            </footer>
          </div>
        );
      })}
    </Dialog>
  );
}
