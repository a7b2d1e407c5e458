import { setTimeout as sleep } from 'node:timers/promises';

/** Tries until `attempt` neither throws nor returns false, and gives its result. */
export async function eventually(attempt, timeoutMs = 40_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      const result = await attempt();
      if (result === false) throw new Error(`Never came true: ${attempt}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(20);
  }
}
