import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new folder that only its owner can enter. Closing it removes it. */
export async function scratchFolder() {
  const path = await mkdtemp(join(tmpdir(), 'tidemark-test-'));
  return { path, close: () => rm(path, { recursive: true, force: true }) };
}
