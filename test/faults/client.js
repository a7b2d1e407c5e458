const RECORD = 'mutation ($events: [EventInput!]!) { record(events: $events) { recorded duplicates } }';
const STOCK = 'query ($sku: ID!, $knownAt: Mark) { inventory(sku: $sku, knownAt: $knownAt) { available } }';

/** The response, with the `code` and `message` of its first error. */
async function post(client, query, variables) {
  const response = await client.post(query, variables);
  const [error] = response.errors ?? [];
  return { ...response, code: error?.extensions?.code, message: error?.message };
}

export const record = (client, events) => post(client, RECORD, { events });

export async function stock(client, sku, knownAt) {
  const response = await post(client, STOCK, { sku, knownAt });
  return { ...response, available: response.data?.inventory.available };
}

export const move = (id, sku, quantity = 1, atMs = 0) => ({
  id,
  stockMove: { sku, quantity, at: new Date(atMs).toISOString() },
});
