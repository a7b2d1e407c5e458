import { totalmem } from 'node:os';

export type Settings = Record<string, string | number>;

/** No network: one socket, inside the cluster. Relative, since the whole path may be too long for a socket. */
export const PRIVATE: Settings = {
  listen_addresses: '',
  unix_socket_directories: '.',
  unix_socket_permissions: '0700',
  port: 5432,
};

/** Written into a new cluster's postgresql.conf, where its owner can change them. */
export function tuning(): Settings {
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  return {
    max_connections: 200,
    shared_buffers: `${Math.round(Math.min(1024, memoryMb / 8))}MB`,
    work_mem: '16MB',
    max_wal_size: '4GB',
    checkpoint_timeout: '15min',
    random_page_cost: 1.1,
    log_checkpoints: 'off',
    // A failed statement would put users' data in the log.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
  };
}
