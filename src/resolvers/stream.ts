/**
 * A subscription's values. A generator takes in `return` only when it next yields, which a quiet one never
 * does, so it is given a signal that tells it that the subscriber has gone.
 */
export function streamOf<Value>(
  generate: (signal: AbortSignal) => AsyncGenerator<Value>,
): AsyncIterableIterator<Value> {
  const gone = new AbortController();
  const values = generate(gone.signal);
  return {
    next: () => values.next(),
    return() {
      gone.abort();
      return values.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
