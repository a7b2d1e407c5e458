/** Gives a function that passes a resource through, and closes it after the test: the last made, first. */
export function closingAfterEach() {
  const open = [];
  afterEach(async () => {
    while (open.length > 0) await open.pop().close();
  });
  return async (opening) => {
    const resource = await opening;
    open.push(resource);
    return resource;
  };
}
