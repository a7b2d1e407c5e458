/** A cache hit is a value and a miss is a promise, so that a list of hits costs no promise at all. */
export type MaybeAsync<T> = T | Promise<T>;

export function after<T, U>(value: MaybeAsync<T>, next: (value: T) => MaybeAsync<U>): MaybeAsync<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Waits for only the promises in a list, where `Promise.all` would make one of every value. */
export function all<T>(values: readonly MaybeAsync<T>[]): MaybeAsync<T[]> {
  const promises = values.filter((value) => value instanceof Promise);
  if (promises.length === 0) return values as T[];
  return Promise.all(promises).then((results) => {
    let next = 0;
    return values.map((value) => (value instanceof Promise ? results[next++] : value));
  });
}
