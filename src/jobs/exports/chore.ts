/** Work that is done at intervals and on demand, never twice at once. It must not reject. */
export class Chore {
  private readonly timer: NodeJS.Timeout;
  private running?: Promise<void>;
  private due = false;
  private stopped = false;

  constructor(
    everyMs: number,
    private readonly work: () => Promise<unknown>,
  ) {
    this.timer = setInterval(() => this.wake(), everyMs).unref();
  }

  /** Work that is under way may have missed what the caller knows, so it is followed by another round. */
  wake(): void {
    this.due = true;
    if (!this.stopped) this.running ??= this.repeat();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.timer);
    await this.running;
  }

  private async repeat(): Promise<void> {
    do {
      this.due = false;
      await this.work();
    } while (this.due && !this.stopped);
    this.running = undefined;
  }
}
