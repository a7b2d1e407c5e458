export { DEFAULT_LIMITS, type Limits } from './engine/limits.js';
export { Refusal, type RefusalCode } from './engine/refusal.js';
export type { ServerOptions } from './server/options.js';
export { startServer, type Server } from './server/server.js';
export type { Database } from './store/database.js';
export { openDatabase, type DatabaseOptions } from './store/open-database.js';
