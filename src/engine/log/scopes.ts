import { DOMAINS, type Domain } from './subjects.js';

export type Scope = `${Domain}_${'READ' | 'WRITE'}` | 'EVENTS_READ' | 'EXPORT' | 'ADMIN';

export const SCOPES: readonly Scope[] = [
  ...DOMAINS.flatMap((domain) => [`${domain}_READ`, `${domain}_WRITE`] as const),
  'EVENTS_READ',
  'EXPORT',
  'ADMIN',
];

export const grants = (held: readonly Scope[], wanted: Scope): boolean =>
  held.includes('ADMIN') || held.includes(wanted);

export const domainsGranted = (held: readonly Scope[], access: 'READ' | 'WRITE'): Domain[] =>
  DOMAINS.filter((domain) => grants(held, `${domain}_${access}`));
