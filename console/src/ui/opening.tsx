import type { ReactNode } from 'react';
import { useLoad } from '../api/use-load';
import { Failure, Notice, Skeleton } from './notice';

interface Props<Defaults> {
  /** Finds what to show where the address does not say. Null means that the domain has no data. */
  readonly find: () => Promise<Defaults | null>;
  /** What to call the missing data, and the kind of event that would bring it. */
  readonly lacking: { noun: string; kind: string };
  readonly children: (defaults: Defaults) => ReactNode;
}

/** Opens a view on the organisation's own data, or says how to bring some. */
export function Opening<Defaults>({ find, lacking, children }: Props<Defaults>) {
  const { value, error, reload } = useLoad('defaults', find);
  if (error) return <Failure error={error} retry={reload} />;
  if (value === undefined) return <Skeleton height={480} />;
  if (value !== null) return children(value);
  return (
    <div className="panel">
      <Notice title={`No ${lacking.noun} yet`}>
        <p>
          Send events with the <code>record</code> mutation, or import a file:
        </p>
        <pre>tidemark import FILE.csv --as {lacking.kind}</pre>
        <button onClick={reload}>Look again</button>
      </Notice>
    </div>
  );
}
