import type { ServerOptions } from '../options.js';

export type WorkerOptions = Omit<ServerOptions, 'database' | 'logTo'> & {
  readonly databaseUrl: string;
  readonly poolSize: number;
};

export type ToWorker =
  | { readonly type: 'start'; readonly options: WorkerOptions }
  | { readonly type: 'stop' }
  | { readonly type: 'metrics'; readonly text?: string };

export type FromWorker =
  | { readonly type: 'loaded' }
  | { readonly type: 'listening'; readonly url: string }
  | { readonly type: 'failed'; readonly reason: string }
  | { readonly type: 'metrics' };
