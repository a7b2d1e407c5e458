import { createStore } from '../store';

const STORED_AS = 'tidemark.key';

/** The API key in use, which lasts as long as the tab; without one, why the last was dropped. */
export const credentials = createStore<{ secret: string | null; refusal?: string }>({
  secret: sessionStorage.getItem(STORED_AS),
});

export function signIn(text: string): void {
  const secret = text.trim();
  if (!/^[ -~]+$/.test(secret)) return signOut('That is not an API key. Check that it was copied whole.');
  if (secret !== credentials.get().secret) sessionStorage.clear();
  sessionStorage.setItem(STORED_AS, secret);
  credentials.set({ secret });
}

export function signOut(refusal?: string): void {
  sessionStorage.clear();
  credentials.set({ secret: null, refusal });
}

export const authorization = () => ({ authorization: `Bearer ${credentials.get().secret}` });
