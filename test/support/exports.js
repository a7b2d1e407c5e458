import { eventually } from './eventually.js';

const FIELDS = 'id report format status mark shared progress rows bytes error requestedAt expiresAt url';

export const REQUEST_EXPORT = `mutation ($input: ExportInput!) { requestExport(input: $input) { ${FIELDS} } }`;
export const CANCEL_EXPORT = `mutation ($id: ID!) { cancelExport(id: $id) { ${FIELDS} } }`;

export const requestExport = async (client, input) =>
  (await client.ask(REQUEST_EXPORT, { input })).requestExport;

export const cancelExport = async (client, { id }) => (await client.ask(CANCEL_EXPORT, { id })).cancelExport;

export const readExport = async (client, { id }) =>
  (await client.ask(`query ($id: ID!) { export(id: $id) { ${FIELDS} } }`, { id })).export;

/** Waits until an export has a status, and gives it. */
export const reaching = (status, client, requested) =>
  eventually(async () => {
    const found = await readExport(client, requested);
    if (found.status !== status) throw new Error(`The export is ${found.status}. ${found.error ?? ''}`);
    return found;
  });

/** Waits for an export's file, and gives its bytes. */
export async function download(client, requested) {
  const response = await client.fetch((await reaching('DONE', client, requested)).url);
  if (!response.ok) throw new Error(await response.text());
  return Buffer.from(await response.arrayBuffer());
}

export const exportedText = async (client, input) =>
  String(await download(client, await requestExport(client, input)));

export const stockMove = (sku, quantity, at = '2026-03-01T10:00:00Z') => ({
  stockMove: { sku, quantity, at },
});

/** Keeps every run at its first chunk, and every download from its next, until `close()`. */
export async function holdFiles(database) {
  let release, ended;
  await new Promise((held, failed) => {
    const hold = async (sql) => {
      await sql.query('LOCK TABLE export_chunks');
      await new Promise((resolve) => held((release = resolve)));
    };
    ended = database.transaction(hold, { patienceMs: 60_000 }).catch(failed);
  });
  return { close: () => (release(), ended) };
}
