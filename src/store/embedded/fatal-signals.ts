const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const tasks = new Set<() => Promise<void>>();

/** A signal that nobody else handles still ends the process, but after `task`. Returns what calls it off. */
export function beforeFatalSignal(task: () => Promise<void>): () => void {
  // First in line, so as to count the listeners that remove themselves when they run.
  if (tasks.size === 0) for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  tasks.add(task);
  return () => {
    tasks.delete(task);
    if (tasks.size === 0) stopListening();
  };
}

function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  stopListening();
  void Promise.allSettled([...tasks].map((task) => task())).then(() => process.kill(process.pid, signal));
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal);
}
