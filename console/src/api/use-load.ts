import { useEffect, useReducer, useRef, useState } from 'react';

export interface Load<Value> {
  /** The latest to arrive. While `loading`, it belongs to an earlier identity. */
  readonly value?: Value;
  readonly error?: Error;
  readonly loading: boolean;
  readonly reload: () => void;
}

const LEAST_GAP_MS = 80;
const PATIENCE_MS = 1000;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Loads again whenever `identity` changes, and not at all while it is null. A new load waits its turn behind
 * the last, so dragging a slider asks as often as the server answers and always ends on the final value.
 */
export function useLoad<Value>(identity: string | null, load: () => Promise<Value>): Load<Value> {
  const [attempt, reload] = useReducer((count: number) => count + 1, 0);
  const wanted = identity === null ? null : `${attempt} ${identity}`;
  const [settled, setSettled] = useState<{ wanted: string; value?: Value; error?: Error }>();
  const queue = useRef({ turn: Promise.resolve<unknown>(null), started: 0, shown: 0 }).current;

  useEffect(() => {
    if (wanted === null) return;
    let replaced = false;
    void queue.turn.then(() => {
      if (replaced) return;
      const nth = ++queue.started;
      const settle = (outcome: { value?: Value; error?: Error }) => {
        if (nth < queue.shown) return;
        queue.shown = nth;
        setSettled({ wanted, ...outcome });
      };
      const done = load().then(
        (value) => settle({ value }),
        (error: Error) => settle({ error }),
      );
      queue.turn = Promise.all([sleep(LEAST_GAP_MS), Promise.race([done, sleep(PATIENCE_MS)])]);
    });
    return () => void (replaced = true);
  }, [wanted]);

  if (wanted === null) return { loading: false, reload };
  const loading = settled?.wanted !== wanted;
  return { value: settled?.value, error: loading ? undefined : settled?.error, loading, reload };
}
