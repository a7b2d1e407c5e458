/** Loads each input in turn, beginning one before the last is handed over, so the database works while we do. */
export async function* overlapped<Input, Loaded>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  load: (input: Input) => Loaded | Promise<Loaded>,
): AsyncGenerator<Loaded> {
  let previous: Promise<Loaded> | undefined;
  for await (const input of inputs) {
    const loading = Promise.resolve(load(input));
    // A failure surfaces when its turn comes. Until then it must not count as unhandled.
    loading.catch(() => {});
    if (previous) yield await previous;
    previous = loading;
  }
  if (previous) yield await previous;
}
