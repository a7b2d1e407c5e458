import { useEffect, useState } from 'react';
import { openSocket, request, type Operation, type Reply } from './client';
import { useLoad, type Load } from './use-load';

export interface Answer<Data, Variables> extends Reply<Data> {
  /** What this answer was asked with, which may be a step behind the controls. */
  readonly variables: Variables;
  readonly tookMs: number;
}

export interface Query<Data, Variables = object> extends Load<Answer<Data, Variables>> {
  readonly operation: Operation;
}

/** A query's text, with the types of its answer and variables. */
export type Document<Data, Variables = object> = string & { readonly types?: [Data, Variables] };

/** Null variables hold the query back. A new `version` asks again. */
export function useQuery<Data, Variables extends object>(
  query: Document<Data, Variables>,
  variables: NoInfer<Variables> | null,
  version?: unknown,
): Query<Data, Variables> {
  const operation = { query, variables: variables ?? undefined };
  const load = useLoad(variables && JSON.stringify([operation, version]), async () => {
    const startedMs = performance.now();
    const reply = await request<Data>(operation);
    return { ...reply, variables: variables!, tookMs: performance.now() - startedMs };
  });
  return { ...load, operation };
}

/** The latest value of a subscription, which is open while there are variables. */
export function useSubscription<Data, Variables extends Record<string, unknown>>(
  query: Document<Data, Variables>,
  variables: NoInfer<Variables> | null,
) {
  const [state, setState] = useState<{ data?: Data; failed?: boolean }>({});
  useEffect(() => {
    setState({});
    if (!variables) return;
    const socket = openSocket();
    const stop = socket.subscribe<Data>(
      { query, variables },
      {
        next: ({ data }) => setState(data ? { data } : { failed: true }),
        error: () => setState({ failed: true }),
        complete: () => {},
      },
    );
    return () => {
      stop();
      void socket.dispose();
    };
  }, [query, JSON.stringify(variables)]);
  return state;
}

/** Something that a button does, with whether it is under way and how it last failed. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({});
  const run = (action: () => Promise<unknown>) => {
    setState({ busy: true });
    action().then(
      () => setState({}),
      (error: Error) => setState({ error }),
    );
  };
  return { ...state, run };
}
