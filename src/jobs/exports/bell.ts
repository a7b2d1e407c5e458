import type { Database } from '../../store/database.js';

const listeners = new WeakMap<Database, () => void>();

/** Lets a request wake this process's runner at once. Other processes find the run when they next look. */
export const onQueued = (database: Database, listener: () => void): void =>
  void listeners.set(database, listener);

export const tellQueued = (database: Database): void => listeners.get(database)?.();
