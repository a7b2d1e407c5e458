/** V8 copies a piece of text that is shorter than this. */
const SHORTEST_SHARED = 13;

/**
 * The same text, holding on to no other. V8 keeps a piece of a longer text as a pointer into it, so a key that
 * was cut from a request or a file would keep all of that alive for as long as the key is cached.
 */
export const detached = (text: string): string =>
  text.length < SHORTEST_SHARED ? text : ` ${text}`.slice(1);
