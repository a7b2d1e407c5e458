import { createClient } from 'graphql-ws';
import { authorization, credentials, signOut } from './secret';

export interface Operation<Variables = object> {
  readonly query: string;
  readonly variables?: Variables;
}

export interface Reply<Data> {
  readonly data: Data;
  readonly errors?: { message: string }[];
  readonly extensions?: { mark?: string };
}

export interface Page<Node> {
  readonly nodes: Node[];
  readonly pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Interval {
  readonly start: string;
  readonly end: string;
}

export interface Range {
  readonly from: string;
  readonly to: string;
}

/** The server's reply as it came, errors and all. */
export async function post<Data>(operation: Operation): Promise<Reply<Data>> {
  const response = await send('/graphql', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(operation),
  });
  return replyOf(response);
}

/** Throws the reply's first error. */
export async function request<Data>(operation: Operation): Promise<Reply<Data>> {
  const reply = await post<Data>(operation);
  if (reply.errors) throw new Error(reply.errors[0].message);
  return reply;
}

export const ask = async <Data>(query: string, variables?: object) =>
  (await request<Data>({ query, variables })).data;

/** A link cannot carry the key, so the file is fetched first and then handed to the browser. */
export async function download(path: string): Promise<void> {
  const response = await send(path);
  if (!response.ok) throw new Error((await replyOf(response)).errors?.[0].message ?? response.statusText);
  const fileName = /filename="(.+?)"/.exec(response.headers.get('content-disposition')!)![1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Connects with its first subscription. Whoever opens one disposes of it, so none outlives its key. */
export const openSocket = () =>
  createClient({ url: `${location.origin.replace('http', 'ws')}/graphql`, connectionParams: authorization });

async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const { secret } = credentials.get();
  const response = await fetch(path, { ...init, headers: { ...init.headers, ...authorization() } }).catch(
    (cause) => {
      throw new Error('The server did not answer. Check that it is running.', { cause });
    },
  );
  if (response.status === 401 && secret === credentials.get().secret)
    signOut('The server does not accept that key. It may have been revoked, or have expired.');
  return response;
}

function replyOf<Data>(response: Response): Promise<Reply<Data>> {
  return response.json().catch((cause) => {
    throw new Error(`The server answered with HTTP status ${response.status}.`, { cause });
  }) as Promise<Reply<Data>>;
}
