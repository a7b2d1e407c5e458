/** A cache hit is a value and a miss is a promise, so that a list of hits costs no promise at all. */
export type MaybeAsync<T> = T | Promise<T>;

export function after<T, U>(value: MaybeAsync<T>, next: (value: T) => MaybeAsync<U>): MaybeAsync<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

export function all<T>(values: MaybeAsync<T>[]): MaybeAsync<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}
