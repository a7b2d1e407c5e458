import { Presets, SingleBar } from 'cli-progress';

/** Runs work under a progress bar on standard error, which is drawn only on a terminal. */
export async function withProgress<T>(
  work: (show: (label: string, share: number, detail?: string) => void) => Promise<T>,
): Promise<T> {
  const format = '{label} {bar} {percentage}% {detail}';
  const bar = new SingleBar({ format, clearOnComplete: true, barsize: 30 }, Presets.shades_classic);
  bar.start(1, 0, { label: '', detail: '' });
  try {
    return await work((label, share, detail = '') => bar.update(share, { label, detail }));
  } finally {
    bar.stop();
  }
}
