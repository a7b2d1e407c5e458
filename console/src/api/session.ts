import { createContext, useContext } from 'react';
import { grants, type Scope } from '../../../src/engine/log/scopes';
import { showTimesIn } from '../format';
import { ask } from './client';

export type { Scope };

interface Identity {
  readonly organisation: { name: string; timeZone: string; events: number };
  readonly viewer: { id: string; name: string; scopes: Scope[] };
}

export interface Session extends Identity {
  readonly can: (scope: Scope) => boolean;
}

export const SessionContext = createContext<Session | null>(null);
export const useSession = () => useContext(SessionContext)!;

export async function openSession(): Promise<Session> {
  const identity = await ask<Identity>('{ organisation { name timeZone events } viewer { id name scopes } }');
  showTimesIn(identity.organisation.timeZone);
  return { ...identity, can: (scope) => grants(identity.viewer.scopes, scope) };
}
