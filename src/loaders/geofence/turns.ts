import { addToList } from '../../engine/map-of-lists.js';

/** Runs a bounded number of tasks at once. Owners with tasks waiting are served in rotation. */
export class Turns {
  private running = 0;
  private readonly waiting = new Map<unknown, (() => void)[]>();

  constructor(private readonly most: number) {}

  async take<T>(owner: unknown, task: () => Promise<T>): Promise<T> {
    if (this.running < this.most) this.running++;
    else await new Promise<void>((start) => addToList(this.waiting, owner, start));
    try {
      return await task();
    } finally {
      this.passOn();
    }
  }

  private passOn(): void {
    for (const [owner, queue] of this.waiting) {
      this.waiting.delete(owner);
      if (queue.length > 1) this.waiting.set(owner, queue);
      return queue.shift()!();
    }
    this.running--;
  }
}
