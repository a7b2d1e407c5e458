import { on, once } from 'node:events';
import { WebSocket } from 'ws';

/**
 * A graphql-ws connection with a client's key, spoken by hand so that a test sees every message. `closed` gives
 * the code and reason, whoever closes it.
 */
export async function openSocket({ url, secret }, { inHeader = false } = {}) {
  const credentials = secret ? { authorization: `Bearer ${secret}` } : {};
  const headers = inHeader ? credentials : {};
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { headers });
  const closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${code} ${reason}`)));
  const messages = on(socket, 'message');
  const send = (message) => socket.send(JSON.stringify(message));
  const next = () => Promise.race([messages.next().then(({ value }) => JSON.parse(value[0])), closed]);
  let count = 0;
  const start = (query, variables) =>
    send({ type: 'subscribe', id: String(++count), payload: { query, variables } });

  await once(socket, 'open');
  send({ type: 'connection_init', payload: inHeader ? {} : credentials });
  await next();
  return {
    socket,
    closed,
    send,
    start,
    next,
    /** The response to a query or mutation, in the form that HTTP gives it. */
    async post(query, variables) {
      start(query, variables);
      const { type, payload } = await next();
      if (type === 'error') return { errors: payload };
      await next();
      return payload;
    },
    close: () => (socket.terminate(), closed),
  };
}
