/** Shares a number of processors among tasks, in the order of asking. */
export class Slots {
  private free: number;
  private readonly waiting: { wanted: number; start: () => void }[] = [];

  constructor(private readonly total: number) {
    this.free = total;
  }

  /** A task that wants more than there are runs alone. */
  async use<T>(processors: number, task: () => Promise<T>): Promise<T> {
    const wanted = Math.min(processors, this.total);
    await new Promise<void>((start) => {
      this.waiting.push({ wanted, start });
      this.admit();
    });
    try {
      return await task();
    } finally {
      this.free += wanted;
      this.admit();
    }
  }

  private admit(): void {
    while (this.waiting[0] && this.waiting[0].wanted <= this.free) {
      const { wanted, start } = this.waiting.shift()!;
      this.free -= wanted;
      start();
    }
  }
}
