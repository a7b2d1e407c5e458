import { lutimes, mkdtemp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

/** A socket's whole path is limited to about 100 bytes. */
const MAX_FOLDER_BYTES = 85;
const HOUR_MS = 3_600_000;

export interface SocketFolder {
  readonly path: string;
  release(): Promise<void>;
}

/** A name for the folder that is short enough to connect through: its own, else a private link to it. */
export async function socketFolder(folder: string): Promise<SocketFolder> {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return { path: folder, release: async () => {} };

  const parent = await mkdtemp('/tmp/tidemark-');
  const path = join(parent, 'db');
  await symlink(folder, path);
  // Systems clear away what has lain untouched in /tmp for some days.
  const touch = setInterval(
    () => void lutimes(path, new Date(), new Date()).catch(() => {}),
    HOUR_MS,
  ).unref();
  return {
    path,
    release() {
      clearInterval(touch);
      return rm(parent, { recursive: true, force: true });
    },
  };
}
