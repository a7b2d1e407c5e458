/** Reads until the first items are `enough` or the source ends. `all` then gives every item, those included. */
export async function peek<Item>(
  source: AsyncIterable<Item>,
  enough: (head: Item[]) => boolean,
): Promise<{ head: Item[]; all: AsyncIterable<Item> }> {
  const iterator = source[Symbol.asyncIterator]();
  const head: Item[] = [];
  while (!enough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all() {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}
