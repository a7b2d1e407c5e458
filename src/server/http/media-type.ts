import { LRUCache } from 'lru-cache';
import Negotiator from 'negotiator';

export const JSON_TYPE = 'application/json; charset=utf-8';
const OFFERED = [JSON_TYPE, 'application/graphql-response+json; charset=utf-8'];

const chosen = new LRUCache<string, string>({
  max: 100,
  memoMethod: (accept) => new Negotiator({ headers: { accept } }).mediaType(OFFERED) ?? '',
});

/** The response's content type for an Accept header, if any will do. */
export const mediaTypeFor = (accept: string | undefined): string | undefined =>
  accept ? chosen.get(accept) || chosen.memo(accept) || undefined : JSON_TYPE;
