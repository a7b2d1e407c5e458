/** Loads each input in turn, `ahead` of the one that is handed over, so the database works while we do. */
export async function* overlapped<Input, Loaded>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  load: (input: Input) => Loaded | Promise<Loaded>,
  ahead = 1,
): AsyncGenerator<Loaded> {
  const underWay: Promise<Loaded>[] = [];
  for await (const input of inputs) {
    const loading = Promise.resolve(load(input));
    // A failure surfaces when its turn comes. Until then it must not count as unhandled.
    loading.catch(() => {});
    if (underWay.push(loading) > ahead) yield await underWay.shift()!;
  }
  for (const loading of underWay) yield await loading;
}
